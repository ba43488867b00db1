add_executable(mock_compiler mock_compiler.cpp)
target_link_libraries(mock_compiler PRIVATE heddle_protocol)
target_compile_options(mock_compiler PRIVATE -O0)

heddle_unit_test(runtime
  SOURCES cache.cpp compile_service.cpp image.cpp memory.cpp print.cpp scheduler.cpp settings.cpp
  USES heddle_device_cpu)
target_compile_definitions(runtime PRIVATE MOCK_COMPILER="$<TARGET_FILE:mock_compiler>")
add_dependencies(runtime mock_compiler)
