add_executable(heddle-compile main.cpp)
target_link_libraries(heddle-compile PRIVATE heddle_frontend_cpp heddle_codegen_cpu
  heddle_codegen_reference heddle_codegen_nvptx heddle_codegen_amdgpu heddle_codegen_spirv)
set_target_properties(heddle-compile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
heddle_use_llvm(heddle-compile)
# The precompiled headers are those of a library.
target_compile_options(heddle-compile PRIVATE -fPIC)
