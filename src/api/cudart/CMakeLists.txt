heddle_room(cudart USES heddle_runtime heddle_device_all)
target_include_directories(heddle_cudart SYSTEM PRIVATE
  ${PROJECT_SOURCE_DIR}/include/compat/cuda ${PROJECT_SOURCE_DIR}/include)

# Workers outlive any dlclose, so the library is never unloaded.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
file(CONFIGURE OUTPUT library.cpp CONTENT "")
add_library(heddle_library SHARED ${CMAKE_CURRENT_BINARY_DIR}/library.cpp)
target_link_libraries(heddle_library PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,heddle_cudart>)
target_link_options(heddle_library PRIVATE
  LINKER:--version-script=${exports},-Bsymbolic,-z,defs,-z,nodelete)
set_target_properties(heddle_library PROPERTIES
  OUTPUT_NAME heddle LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_LIB_DIR} LINK_DEPENDS ${exports})
# A program linked through the stand-in toolkit then records the library's full path.
set_target_properties(heddle_library PROPERTIES NO_SONAME ON)
