find_package(Python3 REQUIRED COMPONENTS Interpreter)
heddle_add_test(check_gpu
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/test_check_gpu.py
  ENVIRONMENT HEDDLE_COMMAND=$<TARGET_FILE:heddle>)
