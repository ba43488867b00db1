# What `cpack` makes of the installed tree: a Debian package, and an archive that unpacks anywhere.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME heddle)
set(CPACK_PACKAGE_CONTACT "The Heddle project")
set(CPACK_PACKAGE_DESCRIPTION "Heddle builds CUDA and SYCL source as it is, with no vendor's toolkit,
into programs that run on a CPU's vector units or on NVIDIA, AMD and OpenCL
devices. It also has parallel loops, fused arrays and a checker for kernels.")
set(CPACK_PACKAGE_FILE_NAME heddle-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packing)
set(CPACK_OUTPUT_FILE_PREFIX ${PROJECT_BINARY_DIR}/package)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, lld-22, llvm-22, libllvm22, libc6 (>= 2.36), \
libstdc++6 (>= 12), zlib1g, libzstd1, libopenblas0-pthread, libspng0, libturbojpeg0, libtiff6")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, libhwloc15")
if(OPENMP_LIBRARY MATCHES "/llvm-([0-9]+)/")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libomp-${CMAKE_MATCH_1}-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin | mpich, ocl-icd-libopencl1, gdb")

include(CPack)
