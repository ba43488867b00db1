# Each reader of untrusted bytes has a file of cases here; see README.md.

add_library(readers_replay OBJECT replay.cpp)
target_link_libraries(readers_replay PUBLIC heddle_support GTest::gtest_main)
target_include_directories(readers_replay PUBLIC ${HEDDLE_TESTS_DIR})
target_compile_options(readers_replay PRIVATE -O0)
add_custom_target(readers)

add_library(readers_fuzzer OBJECT fuzzer.cpp)
target_link_libraries(readers_fuzzer PUBLIC heddle_support)
target_include_directories(readers_fuzzer PUBLIC ${HEDDLE_TESTS_DIR})
target_compile_options(readers_fuzzer PRIVATE -O0)
target_link_options(readers_fuzzer INTERFACE -fsanitize=fuzzer)

if(HEDDLE_SANITIZE STREQUAL address)
  add_custom_target(fuzzers)
  # The rooms whose coverage guides libFuzzer. Those that use LLVM share a precompiled header.
  foreach(room support protocol runtime cc commands ir frontend_ptx frontend_cpp array)
    target_compile_options(heddle_${room} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()

# heddle_reader(NAME USES target...)
#
# Makes the test readers.NAME from NAME.cpp, and under AddressSanitizer the program fuzz_NAME too.
function(heddle_reader name)
  cmake_parse_arguments(PARSE_ARGV 1 reader "" "" "USES")
  set(cases readers_${name}_cases)
  add_library(${cases} OBJECT ${name}.cpp)
  target_link_libraries(${cases} PUBLIC ${reader_USES} heddle_support)
  target_include_directories(${cases} PRIVATE ${HEDDLE_TESTS_DIR})
  target_compile_options(${cases} PRIVATE -O0)

  add_executable(readers_${name})
  target_link_libraries(readers_${name} PRIVATE ${cases} readers_replay)
  # Beside bin/, so that Installation::current() finds the build tree.
  set_target_properties(readers_${name} PROPERTIES OUTPUT_NAME readers_${name}.test
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(readers readers_${name})
  heddle_add_test(readers.${name} COMMAND readers_${name} ENVIRONMENT HEDDLE_DEVICE=cpu)

  if(TARGET fuzzers)
    target_compile_options(${cases} PRIVATE -fsanitize=fuzzer-no-link)
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE ${cases} readers_fuzzer)
    set_target_properties(fuzz_${name} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzers)
    add_dependencies(fuzzers fuzz_${name})
  endif()
endfunction()

# Arrays are read through the library, as programs do.
add_library(readers_library INTERFACE)
target_include_directories(readers_library INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(readers_library INTERFACE heddle_library)

heddle_reader(ptx USES heddle_frontend_cpp)
target_compile_definitions(readers_ptx_cases PRIVATE
  HEDDLE_PTX_MODULES="${HEDDLE_TESTS_DIR}/ptx/modules")
add_dependencies(readers_ptx_cases heddle_devicelib)
heddle_reader(image USES heddle_device_cpu)
heddle_reader(cache USES heddle_runtime)
heddle_reader(command_line USES heddle_commands)
heddle_reader(npy USES readers_library)
heddle_reader(market USES readers_library)
heddle_reader(table USES readers_library)
