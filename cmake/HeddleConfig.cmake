# The folder is resolved first, since /lib is often a link to /usr/lib.
get_filename_component(HEDDLE_ROOT "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(HEDDLE_ROOT "${HEDDLE_ROOT}/../../.." ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/HeddleTargets.cmake")
