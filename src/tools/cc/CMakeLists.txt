heddle_room(cc USES heddle_protocol)

find_program(HEDDLE_ARCHIVER llvm-ar PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
target_compile_definitions(heddle_cc PRIVATE
  HEDDLE_CLANG="${HEDDLE_CLANG}" HEDDLE_ARCHIVER="${HEDDLE_ARCHIVER}")
configure_file(quiet_headers.txt ${HEDDLE_PRIVATE_DIR}/quiet_headers.txt COPYONLY)

# The folder that `heddle toolkit` prints, with the files that Makefiles and CMake look for.
set(toolkit ${HEDDLE_PRIVATE_DIR}/toolkit)
file(MAKE_DIRECTORY ${toolkit}/bin ${toolkit}/nvvm/libdevice)
file(CREATE_LINK ../../../../bin/heddle ${toolkit}/bin/nvcc SYMBOLIC)
if(NOT IS_SYMLINK ${toolkit}/include)
  file(REMOVE_RECURSE ${toolkit}/include)
  file(CREATE_LINK ../../../include/compat/cuda ${toolkit}/include SYMBOLIC)
endif()

# Each library is a linker script that leads to the one runtime. That has no SONAME, so a program
# records its full path and finds it without an rpath, which a foreign link line would lack.
foreach(library libcudart.so libcudart_static.a libcudadevrt.a)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/${library}
    CONTENT "INPUT(\"${HEDDLE_LIB_DIR}/libheddle.so\")\n")
endforeach()
