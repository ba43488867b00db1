# Everything that Heddle takes from the system.

# The compiler's own prefix comes first: it has the matching LLVM, and in a conda environment, the rest.
file(REAL_PATH ${CMAKE_CXX_COMPILER} compiler)
get_filename_component(compiler_prefix ${compiler}/../.. ABSOLUTE)
list(APPEND CMAKE_PREFIX_PATH ${compiler_prefix})
if(EXISTS ${compiler_prefix}/lib/libstdc++.so.6) # CMake would take it for a folder of the system's.
  list(APPEND CMAKE_BUILD_RPATH ${compiler_prefix}/lib)
  list(APPEND CMAKE_INSTALL_RPATH ${compiler_prefix}/lib)
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

find_package(LLVM 22.1 REQUIRED CONFIG)
find_program(HEDDLE_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(LLD_ELF_LIBRARY lldELF HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(LLD_COMMON_LIBRARY lldCommon HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_package(ZLIB REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

# A program with the property HEDDLE_STATIC takes LLVM's archives, in which LLD finds what it needs
# whatever their order.
set(is_static "$<BOOL:$<TARGET_PROPERTY:HEDDLE_STATIC>>")
file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
add_library(heddle_llvm_archives INTERFACE)
target_link_libraries(heddle_llvm_archives INTERFACE ${llvm_archives} -l:libz.a -l:libzstd.a)

add_library(heddle_llvm INTERFACE)
target_include_directories(heddle_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(heddle_llvm INTERFACE $<IF:${is_static},heddle_llvm_archives,LLVM>)

add_library(heddle_lld INTERFACE)
target_link_libraries(heddle_lld INTERFACE ${LLD_ELF_LIBRARY} ${LLD_COMMON_LIBRARY} heddle_llvm
  "$<$<NOT:${is_static}>:ZLIB::ZLIB;${ZSTD_LIBRARY}>")

# The archive spares deployed programs a library, but not every distribution has one.
find_package(Boost 1.74 REQUIRED CONFIG)
find_library(BOOST_CONTEXT_LIBRARY NAMES libboost_context.a boost_context NAMES_PER_DIR REQUIRED)

# Either MPI, both or neither. Each that is found is heddle_FAMILY, and is in HEDDLE_MPI_FAMILIES.
find_package(PkgConfig)
set(HEDDLE_MPI_FAMILIES)
function(heddle_find_mpi family package library)
  if(PkgConfig_FOUND)
    pkg_check_modules(${family} QUIET ${package})
  endif()
  if(NOT ${family}_FOUND)
    return()
  endif()
  find_library(${family}_library ${library} HINTS ${${family}_LIBRARY_DIRS} REQUIRED)
  add_library(heddle_${family} INTERFACE)
  target_include_directories(heddle_${family} SYSTEM INTERFACE ${${family}_INCLUDE_DIRS})
  target_compile_definitions(heddle_${family} INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(heddle_${family} INTERFACE ${${family}_library})
  set(HEDDLE_MPI_FAMILIES ${HEDDLE_MPI_FAMILIES} ${family} PARENT_SCOPE)
endfunction()
heddle_find_mpi(openmpi ompi-c mpi)
heddle_find_mpi(mpich mpich mpich)
