# A tree whose runtime and tests are built with sanitizers; see tests/readers/README.md.
#
# Only what tests load is meant to be built here. The command, its plug-ins and heddle-compile are
# those of an ordinary build.

set(HEDDLE_SANITIZE "" CACHE STRING "address (with undefined behaviour) or thread")
set(HEDDLE_ORDINARY_BUILD "" CACHE PATH "With HEDDLE_SANITIZE, the build whose tools are used")

if(NOT HEDDLE_SANITIZE)
  return()
elseif(HEDDLE_SANITIZE STREQUAL address)
  set(sanitizers -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
elseif(HEDDLE_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
else()
  message(FATAL_ERROR "HEDDLE_SANITIZE is '${HEDDLE_SANITIZE}', but the choices are address and thread")
endif()

set(borrowed_command ${HEDDLE_ORDINARY_BUILD}/bin/heddle)
set(borrowed_compiler ${HEDDLE_ORDINARY_BUILD}/lib/heddle/heddle-compile)
if(NOT EXISTS ${borrowed_command} OR NOT EXISTS ${borrowed_compiler})
  message(FATAL_ERROR "HEDDLE_ORDINARY_BUILD must name a build that has heddle and heddle-compile")
endif()
file(MAKE_DIRECTORY ${HEDDLE_PRIVATE_DIR})
file(CREATE_LINK ${borrowed_compiler} ${HEDDLE_PRIVATE_DIR}/heddle-compile SYMBOLIC)
file(CREATE_LINK ${HEDDLE_ORDINARY_BUILD}/lib/heddle/compiler.id ${HEDDLE_PRIVATE_DIR}/compiler.id SYMBOLIC)
set(HEDDLE_CC_SHAPERS ${borrowed_command} ${borrowed_compiler})
set(HEDDLE_CC_TOOLS heddle_headers)

list(JOIN sanitizers , for_host)
set(HEDDLE_CC ${borrowed_command} cc -Xcompiler=${for_host},-gline-tables-only
  -cudart=none -L${HEDDLE_LIB_DIR} -lheddle -Xlinker=-rpath=${HEDDLE_LIB_DIR})

# Optimising instrumented code takes longer than it saves, except where tests spend their time.
set(busy_rooms support protocol runtime device_cpu cc ir frontend_ptx frontend_cpp)
list(TRANSFORM busy_rooms PREPEND heddle_)
set(is_busy "$<IN_LIST:$<TARGET_PROPERTY:NAME>,${busy_rooms}>")
# Clang loads the plug-ins, and the other modules are thin layers over other projects' code.
set(is_module "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>")
target_compile_options(heddle_options INTERFACE "SHELL:$<IF:${is_busy},-O1,-O0> -gline-tables-only"
  -fno-omit-frame-pointer "$<$<NOT:${is_module}>:${sanitizers}>")
# With these, an index that stays within a vector's capacity or a view's string is caught too.
target_compile_definitions(heddle_options INTERFACE _GLIBCXX_ASSERTIONS)
# The sanitizer's own functions are in the program, where a library finds them once it is loaded.
target_link_options(heddle_options INTERFACE ${sanitizers} LINKER:-z,undefs)
