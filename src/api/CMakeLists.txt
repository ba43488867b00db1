# The one library, with every API. Workers outlive any dlclose, so it is never unloaded.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
file(CONFIGURE OUTPUT library.cpp CONTENT "")
add_library(heddle_library SHARED ${CMAKE_CURRENT_BINARY_DIR}/library.cpp)
target_link_libraries(heddle_library PRIVATE heddle_array)
set_target_properties(heddle_library PROPERTIES
  LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,heddle_array,heddle_native,heddle_cudart")
target_link_options(heddle_library PRIVATE
  LINKER:--version-script=${exports},-Bsymbolic,-z,defs,-z,nodelete)
set_target_properties(heddle_library PROPERTIES
  OUTPUT_NAME heddle LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_LIB_DIR} LINK_DEPENDS ${exports})
# A program linked through the stand-in toolkit then records the library's full path.
set_target_properties(heddle_library PROPERTIES NO_SONAME ON)

configure_file(${PROJECT_SOURCE_DIR}/cmake/HeddleConfig.cmake
  ${HEDDLE_LIB_DIR}/cmake/Heddle/HeddleConfig.cmake COPYONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${HEDDLE_LIB_DIR}/cmake/Heddle/HeddleConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
