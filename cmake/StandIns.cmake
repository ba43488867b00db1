# NVIDIA's libraries, all of which are other names for libheddle.so.

set(HEDDLE_TOOLKIT_DIR ${HEDDLE_PRIVATE_DIR}/toolkit)
set(HEDDLE_STAND_IN_DIR ${HEDDLE_PRIVATE_DIR}/stand-ins)
file(MAKE_DIRECTORY ${HEDDLE_STAND_IN_DIR})
foreach(folder lib64/stubs nvvm/lib64)
  file(MAKE_DIRECTORY ${HEDDLE_TOOLKIT_DIR}/${folder})
  file(CREATE_LINK ../../lib64/libheddle-by-path.so ${HEDDLE_TOOLKIT_DIR}/${folder}/libheddle-by-path.so
    SYMBOLIC)
endforeach()

# heddle_link_names(FILE...)
#
# Files of the toolkit that programs link. Each is a linker script that leads to a file beside it,
# libheddle-by-path.so; see src/api/CMakeLists.txt.
function(heddle_link_names)
  foreach(file IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT_DIR}/${file} CONTENT "INPUT(libheddle-by-path.so)\n")
  endforeach()
endfunction()

# heddle_stand_in(NAME VERSION [OTHER_VERSION...])
#
# Lets programs link -lNAME, and open libNAME.so.VERSION from the toolkit. Under `heddle run` they
# may also open the other versions, which differ in nothing that matters.
function(heddle_stand_in name version)
  heddle_link_names(lib64/lib${name}.so lib64/lib${name}_static.a)
  file(CREATE_LINK ../../../libheddle.so ${HEDDLE_TOOLKIT_DIR}/lib64/lib${name}.so.${version} SYMBOLIC)
  set(others ${ARGN})
  list(TRANSFORM others PREPEND .)
  foreach(suffix "" .${version} ${others})
    file(CREATE_LINK ../../libheddle.so ${HEDDLE_STAND_IN_DIR}/lib${name}.so${suffix} SYMBOLIC)
  endforeach()
endfunction()
