if(TARGET heddle_codegen_cpu)
  heddle_unit_test(compiler_analyses SOURCES flow_test.cpp shapes_test.cpp USES heddle_codegen_cpu)
endif()

heddle_cuda_test(compiler_vectoriser SOURCES vectoriser.cu)
heddle_cuda_test(compiler_rewrites SOURCES rewrites.cu)
heddle_add_test(compiler_rewrites.tuned COMMAND $<TARGET_PROPERTY:compiler_rewrites,HEDDLE_PROGRAM>
  ENVIRONMENT HEDDLE_DEVICE=cpu HEDDLE_STRICT=1 HEDDLE_TUNE=always)
heddle_cuda_test(compiler_fallback NOT_STRICT SOURCES fallback.cu)
heddle_cuda_test(compiler_float_modes SOURCES float_modes.cu FLAGS -ftz=true -fmad=false)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
heddle_add_test(compiler_decisions
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/test_decisions.py
  ENVIRONMENT HEDDLE_COMMAND=$<TARGET_FILE:heddle>)
