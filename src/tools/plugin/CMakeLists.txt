heddle_clang_plugin(host)
target_include_directories(heddle_host_plugin PRIVATE ${PROJECT_BINARY_DIR}/rooms/ir) # Only headers.
