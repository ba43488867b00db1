heddle_clang_plugin(native)
# Only headers.
target_include_directories(heddle_native_plugin PRIVATE ${PROJECT_BINARY_DIR}/rooms/protocol)
