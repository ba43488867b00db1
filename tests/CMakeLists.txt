# Every folder here that has a CMakeLists.txt is part of the suite. Tests include "harness/...".
#
# To test without building the rooms that use LLVM, configure with -DHEDDLE_BUILD_COMPILER=OFF and
# copy a heddle-compile and its compiler.id into lib/heddle.

find_package(GTest REQUIRED)

set(HEDDLE_TESTS_DIR ${CMAKE_CURRENT_SOURCE_DIR})

# heddle_add_test(NAME COMMAND word... [ENVIRONMENT NAME=VALUE...])
#
# A test sees none of the user's HEDDLE_ settings, and has a cache within the build tree.
function(heddle_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;ENVIRONMENT")
  set(changes HEDDLE_DEVICE=unset: HEDDLE_CPU=unset: HEDDLE_STRICT=unset: HEDDLE_THREADS=unset:
    HEDDLE_TUNE=unset: HEDDLE_COMPILE=unset: HEDDLE_CACHE=set:${PROJECT_BINARY_DIR}/tests/cache)
  list(TRANSFORM test_ENVIRONMENT REPLACE "^([^=]+)=" "\\1=set:")
  list(APPEND changes ${test_ENVIRONMENT})
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "${changes}" TIMEOUT 600)
endfunction()

# heddle_long_tests(NAME...)
#
# Leaves these to `make test-long`, so that `make test` stays quick.
function(heddle_long_tests)
  set_tests_properties(${ARGN} PROPERTIES LABELS long)
endfunction()

# heddle_test_on_devices(NAME [NOT_STRICT] COMMAND word...)
#
# Adds NAME.cpu, NAME.avx2 and NAME.reference. Unless NOT_STRICT is given, the first two fail if any
# kernel falls back from SIMD code.
function(heddle_test_on_devices name)
  cmake_parse_arguments(PARSE_ARGV 1 test "NOT_STRICT" "" "COMMAND")
  set(simd HEDDLE_DEVICE=cpu)
  if(NOT test_NOT_STRICT)
    list(APPEND simd HEDDLE_STRICT=1)
  endif()
  heddle_add_test(${name}.cpu COMMAND ${test_COMMAND} ENVIRONMENT ${simd})
  heddle_add_test(${name}.avx2 COMMAND ${test_COMMAND} ENVIRONMENT ${simd} HEDDLE_CPU=avx2)
  heddle_add_test(${name}.reference COMMAND ${test_COMMAND} ENVIRONMENT HEDDLE_DEVICE=reference)
endfunction()

# heddle_test_through_ptx(NAME COMMAND word...)
#
# Adds NAME.loop, which runs on the NVIDIA device with Heddle's own driver: kernels become PTX, and
# that runs on the CPU.
function(heddle_test_through_ptx name)
  heddle_add_test(${name}.loop ${ARGN} ENVIRONMENT HEDDLE_DEVICE=cuda
    HEDDLE_CUDA_DRIVER=${HEDDLE_PRIVATE_DIR}/toolkit/lib64/libcuda.so.1)
endfunction()

# heddle_cuda_test(NAME [NOT_STRICT] SOURCES file... [FLAGS flag...])
#
# A GoogleTest program in CUDA, run on every device. Its build target is NAME.
function(heddle_cuda_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "NOT_STRICT" "" "SOURCES;FLAGS")
  heddle_cuda_program(${name} OUTPUT ${name}.test SOURCES ${test_SOURCES}
    FLAGS -I${HEDDLE_TESTS_DIR} ${test_FLAGS}
    LINK $<TARGET_FILE:GTest::gtest_main> $<TARGET_FILE:GTest::gtest>)
  get_target_property(program ${name} HEDDLE_PROGRAM)
  if(test_NOT_STRICT)
    set(leniency NOT_STRICT)
  endif()
  heddle_test_on_devices(${name} ${leniency} COMMAND ${program})
endfunction()

# heddle_unit_test(NAME SOURCES file... USES target...)
#
# A GoogleTest program in plain C++, built as one translation unit and run once.
function(heddle_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;USES")
  add_executable(${name} ${test_SOURCES})
  target_include_directories(${name} PRIVATE ${HEDDLE_TESTS_DIR})
  target_link_libraries(${name} PRIVATE heddle_options GTest::gtest_main ${test_USES})
  target_compile_options(${name} PRIVATE -O0)
  # Beside bin/, so that Installation::current() finds the build tree.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${HEDDLE_UNITY} UNITY_BUILD_BATCH_SIZE 0
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests OUTPUT_NAME ${name}.test)
  heddle_add_test(${name} COMMAND ${name})
endfunction()

# heddle_driver_test(NAME SOURCES file...)
#
# A GoogleTest program in plain C++ that uses the library as a client does. The caller adds tests.
function(heddle_driver_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES")
  heddle_array_program(${name} OUTPUT ${name}.test SOURCES ${test_SOURCES})
  target_include_directories(${name} PRIVATE ${HEDDLE_TESTS_DIR})
  target_include_directories(${name} SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/include/compat/cuda)
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${HEDDLE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# heddle_command_tests(PREFIX)
#
# Adds PREFIX.NAME for each test_NAME.py in the current folder. They may import tools/workspace.py.
# One that skips a case and fails none counts as skipped.
function(heddle_command_tests prefix)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  file(GLOB modules CONFIGURE_DEPENDS test_*.py)
  foreach(module IN LISTS modules)
    get_filename_component(name ${module} NAME_WE)
    string(REPLACE test_ ${prefix}. name ${name})
    heddle_add_test(${name} COMMAND ${Python3_EXECUTABLE} -B ${module} --verbose
      ENVIRONMENT HEDDLE_COMMAND=$<TARGET_FILE:heddle> PYTHONPATH=${HEDDLE_TESTS_DIR}/tools)
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
