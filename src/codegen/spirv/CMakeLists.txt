heddle_room(codegen_spirv LLVM USES heddle_codegen_gpu)
