# The device library: C++ compiled to one bitcode file, with what it uses of libclc linked in.

find_file(LIBCLC_BITCODE nvptx64--.bc PATHS /usr/lib/clc /usr/share/clc /usr/lib64/clc REQUIRED)
find_program(LLVM_LINK llvm-link PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(LLVM_OPT opt PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB headers CONFIGURE_DEPENDS *.h ../src/protocol/*.h ../include/heddle/cuda/*.h
  ../include/heddle/kernel/*.h)

# The triple is that of kernels, but nothing in the bitcode is particular to NVIDIA. Clang's driver
# is bypassed because it would add target features and mark every function convergent.
set(flags -cc1 -triple nvptx64-nvidia-cuda -emit-llvm-bc -std=c++20 -O2 -disable-llvm-passes
  -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/include/compat/cuda
          -ffp-contract=off -Wall -Wextra $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)

foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_custom_command(OUTPUT ${name}.bc
    COMMAND ${HEDDLE_CLANG} ${flags} ${source} -o ${name}.bc
    DEPENDS ${source} ${headers}
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND parts ${name}.bc)
endforeach()

# The code stays scalar, for Heddle's vectoriser to widen across threads.
set(library ${HEDDLE_PRIVATE_DIR}/devicelib.bc)
add_custom_command(OUTPUT ${library}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${HEDDLE_PRIVATE_DIR}
  COMMAND ${LLVM_LINK} ${parts} -o own.bc
  COMMAND ${LLVM_LINK} --suppress-warnings --only-needed own.bc ${LIBCLC_BITCODE} -o linked.bc
  COMMAND ${LLVM_OPT} "-passes=internalize,default<O2>" -internalize-public-api-list=__heddle_*
    -inline-threshold=10000 -vectorize-loops=false -vectorize-slp=false linked.bc -o ${library}
  DEPENDS ${parts} ${LIBCLC_BITCODE}
  VERBATIM)
add_custom_target(heddle_devicelib ALL DEPENDS ${library})
