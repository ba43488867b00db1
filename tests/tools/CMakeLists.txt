# These drive the real command as a user would, in temporary folders.

heddle_command_tests(tools)

heddle_test_on_devices(examples.saxpy COMMAND ${PROJECT_BINARY_DIR}/examples/saxpy)
heddle_add_test(examples.terrain ENVIRONMENT HEDDLE_STRICT=1
  COMMAND ${PROJECT_BINARY_DIR}/examples/terrain /dev/null)
