heddle_room(codegen_common LLVM USES heddle_ir heddle_protocol heddle_lld)
