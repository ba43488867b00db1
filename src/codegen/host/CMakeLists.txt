heddle_room(codegen_host LLVM USES heddle_ir heddle_protocol heddle_lld)
