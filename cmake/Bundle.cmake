# The target `bundle` writes heddle-runtime.tar.xz: what a program needs on a machine without LLVM.
# Nothing here is part of the default build.

set(bundle_dir ${PROJECT_BINARY_DIR}/bundle)

# LLD's driver names every target of LLVM's, and Polly. Heddle asks it for neither, and defining
# those names keeps half of LLVM out of the program.
set(unused_targets ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM unused_targets ${LLVM_NATIVE_ARCH} AMDGPU NVPTX SPIRV)
set(unused "#include <stdlib.h>\nvoid _Z18getPollyPluginInfov(void) { abort(); }\n")
foreach(target IN LISTS unused_targets)
  foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
    string(APPEND unused "void LLVMInitialize${target}${part}(void) {}\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT ${bundle_dir}/unused.c CONTENT "${unused}")
add_library(heddle_unused_targets OBJECT EXCLUDE_FROM_ALL ${bundle_dir}/unused.c)

add_executable(heddle-compile-static EXCLUDE_FROM_ALL)
target_link_libraries(heddle-compile-static PRIVATE heddle_compile_main heddle_unused_targets)
target_link_options(heddle-compile-static PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--gc-sections,--as-needed,--strip-all)
set_target_properties(heddle-compile-static PROPERTIES HEDDLE_STATIC ON SKIP_BUILD_RPATH ON
  RUNTIME_OUTPUT_DIRECTORY ${bundle_dir})

set(in_bundle COMPONENT bundle EXCLUDE_FROM_ALL)
install(TARGETS heddle DESTINATION bin ${in_bundle})
install(TARGETS heddle_library DESTINATION lib ${in_bundle})
install(PROGRAMS $<TARGET_FILE:heddle-compile-static> DESTINATION lib/heddle RENAME heddle-compile
  ${in_bundle})
install(FILES ${HEDDLE_PRIVATE_DIR}/devicelib.bc ${HEDDLE_PRIVATE_DIR}/compiler.id
  DESTINATION lib/heddle ${in_bundle})
install(TARGETS heddle_cpu_driver ${HEDDLE_MODULES} DESTINATION lib/heddle ${in_bundle})
# The links by which programs open the library under NVIDIA's names.
install(DIRECTORY ${HEDDLE_PRIVATE_DIR}/toolkit/lib64 DESTINATION lib/heddle/toolkit ${in_bundle}
  FILES_MATCHING PATTERN *.so.* PATTERN stubs EXCLUDE)
heddle_install_licences(licenses ${in_bundle})

add_custom_target(bundle
  COMMAND ${CMAKE_COMMAND} -E rm -rf heddle-runtime
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component bundle --strip
    --prefix ${bundle_dir}/heddle-runtime
  COMMAND ${CMAKE_COMMAND} -E tar cJf ${PROJECT_BINARY_DIR}/heddle-runtime.tar.xz heddle-runtime
  WORKING_DIRECTORY ${bundle_dir} COMMENT "Writing heddle-runtime.tar.xz" VERBATIM)
add_dependencies(bundle product heddle-compile-static)
