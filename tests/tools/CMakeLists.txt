# These drive the real command as a user would, in temporary folders.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME_WE)
  string(REPLACE test_ tools. name ${name})
  heddle_add_test(${name} COMMAND ${Python3_EXECUTABLE} -B ${module}
    ENVIRONMENT HEDDLE_COMMAND=$<TARGET_FILE:heddle>)
endforeach()

heddle_test_on_devices(examples.saxpy COMMAND ${PROJECT_BINARY_DIR}/examples/saxpy)
heddle_add_test(examples.terrain ENVIRONMENT HEDDLE_STRICT=1
  COMMAND ${PROJECT_BINARY_DIR}/examples/terrain /dev/null)
