# A room is a folder of src/ with one job. The build tree has the layout of the installed tree.

set(HEDDLE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(HEDDLE_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(HEDDLE_PRIVATE_DIR ${HEDDLE_LIB_DIR}/heddle)

add_library(heddle_options INTERFACE)
target_compile_options(heddle_options INTERFACE
  -Wall -Wextra -Wno-missing-designated-field-initializers $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)
target_compile_definitions(heddle_options INTERFACE HEDDLE_VERSION="${PROJECT_VERSION}")
target_link_options(heddle_options INTERFACE -fuse-ld=lld)

# heddle_room(NAME [LLVM] [USES target...])
#
# Makes the library heddle_NAME from the current folder, less any main.cpp. A room sees only its
# own headers and those of the rooms it uses, so a wrong dependency fails the build.
function(heddle_room name)
  cmake_parse_arguments(PARSE_ARGV 1 room "LLVM" "" "USES")
  set(target heddle_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HEDDLE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${target} PUBLIC heddle_options ${room_USES})

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  set(door ${PROJECT_BINARY_DIR}/rooms/${name})
  get_filename_component(parent ${door}/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${door}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${door})

  if(room_LLVM)
    heddle_use_llvm(${target})
  endif()
endfunction()

# Gives a target LLVM and its precompiled headers. LLVM does the heavy work at run time, so more
# optimisation here would only slow the build.
function(heddle_use_llvm target)
  target_link_libraries(${target} PUBLIC heddle_llvm)
  target_compile_options(${target} PRIVATE -O1)
  if(target STREQUAL heddle_ir)
    target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/llvm_headers.h)
  else()
    target_precompile_headers(${target} REUSE_FROM heddle_ir)
  endif()
endfunction()

# heddle_clang_plugin(NAME)
#
# Makes heddle_NAME_plugin from the current folder. Clang loads it, and lends it its own classes.
function(heddle_clang_plugin name)
  set(target heddle_${name}_plugin)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} MODULE ${sources})
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE heddle_options)
  target_compile_options(${target} PRIVATE -O1)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HEDDLE_UNITY} UNITY_BUILD_BATCH_SIZE 0
    PREFIX "" OUTPUT_NAME ${name}-plugin LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
endfunction()
