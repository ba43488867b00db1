# The build tree links to the headers, so that it never holds a stale copy.
foreach(folder compat heddle)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/include/${folder}
    SYMBOLIC)
endforeach()

add_custom_target(heddle_headers ALL)
