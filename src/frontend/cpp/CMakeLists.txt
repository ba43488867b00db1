heddle_room(frontend_cpp LLVM USES heddle_ir heddle_protocol)
