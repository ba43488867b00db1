# A program in bugs/ has one bug, on the lines marked "// BUG: kind", unless FIXED is defined.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME_WE)
  string(REPLACE test_ checker. name ${name})
  heddle_add_test(${name} COMMAND ${Python3_EXECUTABLE} -B ${module}
    ENVIRONMENT HEDDLE_COMMAND=$<TARGET_FILE:heddle> PYTHONPATH=${HEDDLE_TESTS_DIR}/tools)
endforeach()
