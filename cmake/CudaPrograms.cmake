# Programs that the project builds with its own `heddle cc`.

option(HEDDLE_BUILD_COMPILER "Off: CUDA programs use the heddle-compile already in lib/heddle" ON)

# heddle_cuda_program(TARGET OUTPUT file SOURCES file... [FLAGS flag...] [LINK argument...]
#                     [DEPENDS library...])
#
# FLAGS go to every command, and LINK to the last. The program's path is the target's property
# HEDDLE_PROGRAM.
function(heddle_cuda_program target)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "OUTPUT" "SOURCES;FLAGS;LINK;DEPENDS")
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${program_OUTPUT})
  set(cc ${HEDDLE_BIN_DIR}/heddle cc ${program_FLAGS} -Xcompiler=-Wall
    $<$<BOOL:${HEDDLE_WERROR}>:-Werror=all-warnings>)

  # An object is stale only when a room that shapes it has changed, not the runtime or a back end.
  set(shapers heddle_cc heddle_host_plugin heddle_dialect_plugin heddle_native_plugin)
  set(tools heddle heddle_headers heddle_devicelib)
  if(HEDDLE_BUILD_COMPILER)
    list(APPEND shapers heddle_protocol heddle_ir heddle_frontend_cpp heddle_frontend_ptx)
    list(APPEND tools heddle-compile)
  else()
    list(APPEND shapers ${HEDDLE_PRIVATE_DIR}/heddle-compile)
  endif()

  set(objects)
  foreach(source IN LISTS program_SOURCES)
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(name ${source} NAME)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.${name}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${cc} -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} ${shapers} DEPFILE ${object}.d
      COMMENT "Building CUDA object ${target}.${name}.o" VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND objects ${object})
  endforeach()
  add_custom_command(OUTPUT ${output}
    COMMAND ${cc} ${objects} ${program_LINK} -o ${output}
    DEPENDS ${objects} heddle_library ${program_DEPENDS}
    COMMENT "Linking CUDA program ${program_OUTPUT}" VERBATIM COMMAND_EXPAND_LISTS)
  add_custom_target(${target} ALL DEPENDS ${output})
  add_dependencies(${target} ${tools})
  set_target_properties(${target} PROPERTIES HEDDLE_PROGRAM ${output})
endfunction()
