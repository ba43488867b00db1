heddle_room(frontend_array LLVM USES heddle_frontend_cpp)
