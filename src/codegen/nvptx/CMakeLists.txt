heddle_room(codegen_nvptx LLVM USES heddle_codegen_gpu)
