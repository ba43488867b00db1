# Plain CUDA programs that must run unmodified. Each exits with 0 and prints PASS only if all its
# checks hold. A line "// flags: ..." in one adds compiler flags.

file(GLOB cases CONFIGURE_DEPENDS */*.cu)
foreach(case IN LISTS cases)
  get_filename_component(name ${case} NAME_WE)
  file(STRINGS ${case} flags REGEX "^// flags:")
  string(REPLACE "// flags:" "" flags "${flags}")
  separate_arguments(flags UNIX_COMMAND "${flags}")

  heddle_cuda_program(accept_${name} OUTPUT ${name} SOURCES ${case}
    FLAGS -arch=sm_80 -I${CMAKE_CURRENT_SOURCE_DIR} ${flags})
  heddle_test_on_devices(accept.${name} COMMAND ${CMAKE_COMMAND}
    -DPROGRAM=${CMAKE_CURRENT_BINARY_DIR}/${name} -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_pass.cmake)
  # All but one are correct, so the checker must have nothing to say.
  if(NOT name STREQUAL device_assert)
    heddle_add_test(accept.${name}.checked COMMAND heddle check ${CMAKE_CURRENT_BINARY_DIR}/${name})
  endif()
endforeach()
