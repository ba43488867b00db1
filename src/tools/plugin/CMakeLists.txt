# Clang loads this, and lends it its own LLVM.
add_library(heddle_host_plugin MODULE register_images.cpp)
target_include_directories(heddle_host_plugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_include_directories(heddle_host_plugin PRIVATE ${PROJECT_BINARY_DIR}/rooms/ir) # Only headers.
target_link_libraries(heddle_host_plugin PRIVATE heddle_options)
target_compile_options(heddle_host_plugin PRIVATE -O1)
set_target_properties(heddle_host_plugin PROPERTIES
  PREFIX "" OUTPUT_NAME host-plugin LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
