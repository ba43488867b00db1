heddle_room(ir LLVM USES heddle_support)
