heddle_room(cc USES heddle_protocol)

target_compile_definitions(heddle_cc PRIVATE
  HEDDLE_CLANG="${HEDDLE_CLANG}" HEDDLE_CLANG_RELEASE="${LLVM_VERSION_MAJOR}")
configure_file(quiet_headers.txt ${HEDDLE_PRIVATE_DIR}/quiet_headers.txt COPYONLY)

# The folder that `heddle toolkit` prints, with the files that Makefiles and CMake look for.
set(toolkit ${HEDDLE_TOOLKIT_DIR})
file(MAKE_DIRECTORY ${toolkit}/bin ${toolkit}/nvvm/libdevice)
file(CREATE_LINK ../../../../bin/heddle ${toolkit}/bin/nvcc SYMBOLIC)
if(NOT IS_SYMLINK ${toolkit}/include)
  file(REMOVE_RECURSE ${toolkit}/include)
  file(CREATE_LINK ../../../include/compat/cuda ${toolkit}/include SYMBOLIC)
endif()

# Some machines have NVIDIA's headers in /usr/local/include. These come before that folder in the
# search path, and after the user's and Heddle's own.
foreach(header
    cub/cub.cuh cublas.h cublasXt.h cuda/annotated_ptr cuda_awbarrier.h cuda_fp4.h cuda_fp6.h
    cuda_gl_interop.h cuda_occupancy.h cudnn.h cufftw.h cusolverMg.h cusolverRf.h cusolverSp.h
    cusparseLt.h nccl.h npp.h nvjpeg.h nvtx3/nvtx3.hpp thrust/device_ptr.h thrust/device_vector.h
    thrust/host_vector.h)
  file(CONFIGURE OUTPUT ${HEDDLE_PRIVATE_DIR}/unsupported/${header}
    CONTENT "#error \"<${header}> is not supported by Heddle\"\n")
endforeach()

# Debian allows only one release of LLVM's OpenMP runtime at a time, so any will do.
file(GLOB llvm_libraries /usr/lib/llvm-*/lib)
find_library(OPENMP_LIBRARY omp PATHS ${LLVM_LIBRARY_DIR} ${llvm_libraries} NO_DEFAULT_PATH)
if(OPENMP_LIBRARY)
  get_filename_component(folder ${OPENMP_LIBRARY} DIRECTORY)
  file(GLOB openmp_header ${folder}/clang/*/include/omp.h)
  file(MAKE_DIRECTORY ${HEDDLE_PRIVATE_DIR}/openmp)
  foreach(file ${OPENMP_LIBRARY} ${openmp_header})
    get_filename_component(name ${file} NAME)
    file(CREATE_LINK ${file} ${HEDDLE_PRIVATE_DIR}/openmp/${name} SYMBOLIC)
  endforeach()
endif()
