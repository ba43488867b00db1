# Some of these kernels recurse or poll, and so may run on the reference executor.
heddle_cuda_test(cudart NOT_STRICT SOURCES execution.cu faults.cu graphs.cu memory.cu)

heddle_cuda_program(cudart_program OUTPUT program SOURCES program.cu program_part.cu
  FLAGS -rdc=true --default-stream per-thread)
heddle_add_test(cudart.program COMMAND ${CMAKE_CURRENT_BINARY_DIR}/program
  ENVIRONMENT HEDDLE_DEVICE=cpu,reference)
set_tests_properties(cudart.program PROPERTIES PASS_REGULAR_EXPRESSION
  "^before main: 7\nown streams: 1\ndevice 0: 10\ndevice 1: 13\nafter main: 16\n$")
