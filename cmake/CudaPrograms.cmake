# Programs that the project builds with its own `heddle cc`.

option(HEDDLE_BUILD_COMPILER "Off: CUDA programs use the heddle-compile already in lib/heddle" ON)

# An object is stale only when a room that shapes it has changed, not the runtime or a back end.
set(HEDDLE_CC_SHAPERS heddle_cc heddle_host_plugin heddle_dialect_plugin heddle_native_plugin)
set(HEDDLE_CC_TOOLS heddle heddle_headers heddle_devicelib)
if(HEDDLE_BUILD_COMPILER)
  list(APPEND HEDDLE_CC_SHAPERS heddle_protocol heddle_ir heddle_frontend_cpp heddle_frontend_ptx)
  list(APPEND HEDDLE_CC_TOOLS heddle-compile)
else()
  list(APPEND HEDDLE_CC_SHAPERS ${HEDDLE_PRIVATE_DIR}/heddle-compile)
endif()
set(HEDDLE_CC ${HEDDLE_BIN_DIR}/heddle cc)
set(HEDDLE_CC_WARNINGS -Xcompiler=-Wall $<$<BOOL:${HEDDLE_WERROR}>:-Werror=all-warnings>)

# heddle_cuda_objects(TARGET VARIABLE SOURCES file... [FLAGS flag...])
#
# Sets VARIABLE to the objects. TARGET must depend on HEDDLE_CC_TOOLS.
function(heddle_cuda_objects target variable)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "SOURCES;FLAGS")
  set(objects)
  foreach(source IN LISTS given_SOURCES)
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(name ${source} NAME)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.${name}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${HEDDLE_CC} ${given_FLAGS} ${HEDDLE_CC_WARNINGS} -MD -MF ${object}.d -c ${source}
        -o ${object}
      DEPENDS ${source} ${HEDDLE_CC_SHAPERS} DEPFILE ${object}.d
      COMMENT "Building CUDA object ${target}.${name}.o" VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND objects ${object})
  endforeach()
  set(${variable} ${objects} PARENT_SCOPE)
endfunction()

# heddle_room_kernels(NAME)
#
# Adds the .cu files of the current folder to the room NAME. They are written on the native API, and
# see only its headers and those that they name by relative paths.
function(heddle_room_kernels name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cu)
  heddle_cuda_objects(heddle_${name} objects SOURCES ${sources}
    FLAGS -fnative -std=c++20 -O2 -Xcompiler=-fPIC,-fvisibility=hidden)
  target_sources(heddle_${name} PRIVATE ${objects})
  add_dependencies(heddle_${name} ${HEDDLE_CC_TOOLS})
endfunction()

# heddle_cuda_program(TARGET OUTPUT file SOURCES file... [FLAGS flag...] [LINK argument...]
#                     [DEPENDS library...])
#
# FLAGS go to every command, and LINK to the last. The program's path is the target's property
# HEDDLE_PROGRAM.
function(heddle_cuda_program target)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "OUTPUT" "SOURCES;FLAGS;LINK;DEPENDS")
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${program_OUTPUT})
  heddle_cuda_objects(${target} objects SOURCES ${program_SOURCES} FLAGS ${program_FLAGS})
  add_custom_command(OUTPUT ${output}
    COMMAND ${HEDDLE_CC} ${program_FLAGS} ${HEDDLE_CC_WARNINGS} ${objects} ${program_LINK} -o ${output}
    DEPENDS ${objects} heddle_library ${program_DEPENDS}
    COMMENT "Linking CUDA program ${program_OUTPUT}" VERBATIM COMMAND_EXPAND_LISTS)
  add_custom_target(${target} ALL DEPENDS ${output})
  add_dependencies(${target} ${HEDDLE_CC_TOOLS})
  set_target_properties(${target} PROPERTIES HEDDLE_PROGRAM ${output})
endfunction()

# heddle_array_program(TARGET OUTPUT name SOURCES file...)
#
# A program that any compiler can build, on nothing but the public headers and the library.
function(heddle_array_program target)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "OUTPUT" "SOURCES")
  add_executable(${target} ${program_SOURCES})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target} PRIVATE heddle_options heddle_library)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${program_OUTPUT})
endfunction()
