# A library, since the bundle links the same program in another way.
add_library(heddle_compile_main OBJECT main.cpp)
target_link_libraries(heddle_compile_main PUBLIC heddle_frontend_array heddle_frontend_nvvm
  heddle_codegen_cpu heddle_codegen_reference heddle_codegen_nvptx heddle_codegen_amdgpu heddle_codegen_spirv)
heddle_use_llvm(heddle_compile_main)

add_executable(heddle-compile)
target_link_libraries(heddle-compile PRIVATE heddle_compile_main)
set_target_properties(heddle-compile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
add_dependencies(heddle-compile heddle_libdevice heddle_devicelib)

# The cache's keys hold this file, so that they change when the code would.
add_custom_command(TARGET heddle-compile POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E sha256sum heddle-compile devicelib.bc > compiler.id
  WORKING_DIRECTORY ${HEDDLE_PRIVATE_DIR} BYPRODUCTS ${HEDDLE_PRIVATE_DIR}/compiler.id)
set_target_properties(heddle-compile PROPERTIES LINK_DEPENDS ${HEDDLE_PRIVATE_DIR}/devicelib.bc)
