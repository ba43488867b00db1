# The build tree links to the headers, so that it never holds a stale copy.
set(headers ${PROJECT_BINARY_DIR}/include)
if(IS_SYMLINK ${headers}/compat)
  file(REMOVE ${headers}/compat)
endif()
file(MAKE_DIRECTORY ${headers}/compat/cuda)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/heddle ${headers}/heddle SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/compat/sycl ${headers}/compat/sycl SYMBOLIC)

file(GLOB own CONFIGURE_DEPENDS compat/cuda/*)
include(${PROJECT_SOURCE_DIR}/cmake/Cccl.cmake)
foreach(entry IN LISTS own cccl_folders)
  get_filename_component(name ${entry} NAME)
  file(CREATE_LINK ${entry} ${headers}/compat/cuda/${name} SYMBOLIC)
endforeach()

# Where CUDA 13 keeps them.
file(MAKE_DIRECTORY ${headers}/compat/cuda/cccl)
foreach(entry IN LISTS cccl_folders)
  get_filename_component(name ${entry} NAME)
  file(CREATE_LINK ../${name} ${headers}/compat/cuda/cccl/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${cccl_folders} ${headers}/compat/cuda/cccl DESTINATION include/compat/cuda
  PATTERN __pycache__ EXCLUDE PATTERN *.py EXCLUDE)

add_custom_target(heddle_headers ALL)
