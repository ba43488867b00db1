# Clang loads this, and lends it its own classes.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(heddle_dialect_plugin MODULE ${sources})
target_include_directories(heddle_dialect_plugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(heddle_dialect_plugin PRIVATE heddle_options)
target_compile_options(heddle_dialect_plugin PRIVATE -O1)
set_target_properties(heddle_dialect_plugin PROPERTIES
  UNITY_BUILD ${HEDDLE_UNITY} UNITY_BUILD_BATCH_SIZE 0
  PREFIX "" OUTPUT_NAME dialect-plugin LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
