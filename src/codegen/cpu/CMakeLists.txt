heddle_room(codegen_cpu LLVM USES heddle_codegen_host)
