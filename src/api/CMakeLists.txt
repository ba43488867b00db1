# The one library, with every API. Workers outlive any dlclose, so it is never unloaded.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(heddle_library SHARED library.cpp)
set(apis heddle_array heddle_libraries heddle_sycl heddle_libcuda heddle_nvrtc)
target_link_libraries(heddle_library PRIVATE ${apis} heddle_device_all)
list(JOIN apis , apis)
set_target_properties(heddle_library PROPERTIES
  LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,${apis},heddle_cluster,heddle_native,heddle_cudart")
set(link_options LINKER:--version-script=${exports},-Bsymbolic,-z,defs,-z,nodelete)
target_link_options(heddle_library PRIVATE ${link_options})
set_target_properties(heddle_library PROPERTIES
  OUTPUT_NAME heddle LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_LIB_DIR} LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION 0) # No release breaks a program, so that number stays.

# What a link line that was written for NVIDIA's toolkit gets. Such a line has no rpath, but this
# file has no soname, and so is recorded by its full path. It is an ELF filter: it lists the
# library's symbols, and the loader takes them from the library.
set(symbols ${CMAKE_CURRENT_BINARY_DIR}/symbols.c)
add_custom_command(OUTPUT ${symbols}
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:heddle_library>
    -DOUTPUT=${symbols} -P ${PROJECT_SOURCE_DIR}/cmake/ListSymbols.cmake
  DEPENDS heddle_library ${PROJECT_SOURCE_DIR}/cmake/ListSymbols.cmake VERBATIM)
add_library(heddle_by_path MODULE ${symbols})
target_link_options(heddle_by_path PRIVATE -nostdlib -fuse-ld=lld
  LINKER:--filter=$<TARGET_SONAME_FILE_NAME:heddle_library>)
set_target_properties(heddle_by_path PROPERTIES OUTPUT_NAME heddle-by-path
  LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT_DIR}/lib64 BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN/../../..;$ORIGIN/../../../..") # The second is for the links to it.

# The driver API again, with only the CPU, for the library's own NVIDIA device to open.
add_library(heddle_cpu_driver MODULE cpu_driver.cpp)
target_link_libraries(heddle_cpu_driver PRIVATE heddle_libcuda heddle_device_cpu)
target_link_options(heddle_cpu_driver PRIVATE ${link_options})
set_target_properties(heddle_cpu_driver PROPERTIES
  LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,heddle_libcuda,heddle_cudart" LINK_DEPENDS ${exports}
  PREFIX "" OUTPUT_NAME cpu-driver LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
