# What goes wrong around a program: its disk, its memory, its signals and its children.

heddle_cuda_program(hardening_host OUTPUT host SOURCES host.cu LINK -lpthread)
heddle_cuda_program(hardening_soak OUTPUT soak SOURCES soak.cu FLAGS -O2 -std=c++20)
heddle_cuda_program(hardening_forks OUTPUT forks SOURCES forks.cpp FLAGS -fsycl -fnative -std=c++20)

heddle_command_tests(hardening)
# Tuning in the background would hold a socket at some moments and not at others.
foreach(part launches modules)
  heddle_add_test(hardening.soak.${part} COMMAND ${CMAKE_CURRENT_BINARY_DIR}/soak ${part}
    ENVIRONMENT HEDDLE_DEVICE=cpu HEDDLE_THREADS=4 HEDDLE_TUNE=always)
endforeach()
