find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)
heddle_room(array USES heddle_native Boost::headers)
target_include_directories(heddle_array SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_compile_options(heddle_array PRIVATE -O2)

heddle_cuda_objects(heddle_array objects SOURCES kernels/product.cu kernels/sort.cu
  FLAGS -fnative -std=c++20 -O2 -Xcompiler=-fPIC,-fvisibility=hidden)
target_sources(heddle_array PRIVATE ${objects})
add_dependencies(heddle_array ${HEDDLE_CC_TOOLS})
