heddle_room(codegen_host LLVM USES heddle_codegen_check)
