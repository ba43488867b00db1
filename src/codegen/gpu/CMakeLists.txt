heddle_room(codegen_gpu LLVM USES heddle_codegen_common)
