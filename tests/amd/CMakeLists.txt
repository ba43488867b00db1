find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_library(amd_wavefronts OBJECT wavefronts.cpp)
target_link_libraries(amd_wavefronts PRIVATE heddle_options)
target_compile_options(amd_wavefronts PRIVATE -O0)

foreach(suite code_objects warps)
  heddle_add_test(amd_${suite}
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${suite}.py
    ENVIRONMENT HEDDLE_COMMAND=$<TARGET_FILE:heddle> LLVM_TOOLS=${LLVM_TOOLS_BINARY_DIR}
      WAVEFRONTS=$<TARGET_OBJECTS:amd_wavefronts> ACCEPT_SOURCES=${HEDDLE_TESTS_DIR}/accept/core)
endforeach()
