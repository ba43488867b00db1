# What `cmake --install` copies, and the target `product`, which builds just that. Its parts find
# each other by relative paths, so the tree may be moved.

get_property(HEDDLE_MODULES GLOBAL PROPERTY HEDDLE_MODULES)
set(private_targets heddle-compile heddle_cpu_driver heddle_host_plugin
  heddle_dialect_plugin heddle_native_plugin ${HEDDLE_MODULES})
add_custom_target(product)
add_dependencies(product heddle heddle_library heddle_by_path heddle_loader heddle_devicelib
  ${private_targets})

install(TARGETS heddle DESTINATION bin)
install(TARGETS heddle_library DESTINATION lib)
install(TARGETS ${private_targets} DESTINATION lib/heddle)
foreach(file compiler.id devicelib.bc quiet_headers.txt)
  install(FILES ${HEDDLE_PRIVATE_DIR}/${file} DESTINATION lib/heddle)
endforeach()
foreach(folder openmp stand-ins toolkit unsupported)
  install(DIRECTORY ${HEDDLE_PRIVATE_DIR}/${folder} DESTINATION lib/heddle OPTIONAL)
endforeach()
install(DIRECTORY ${HEDDLE_LIB_DIR}/cmake ${HEDDLE_LIB_DIR}/pkgconfig DESTINATION lib)
foreach(folder bash-completion man zsh)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder} DESTINATION share)
endforeach()

install(DIRECTORY include/heddle include/compat DESTINATION include)
install(DIRECTORY docs examples DESTINATION share/doc/heddle PATTERN CMakeLists.txt EXCLUDE)
install(FILES README.md DESTINATION share/doc/heddle)

# heddle_install_licences(FOLDER [COMPONENT ...])
#
# Heddle's licence, and those of the libraries that are compiled into it.
function(heddle_install_licences folder)
  install(FILES LICENSE DESTINATION ${folder} RENAME heddle ${ARGN})
  install(FILES ${HEDDLE_DUCC_NOTICE} DESTINATION ${folder} RENAME ducc ${ARGN})
  foreach(package llvm-22-dev libclc-22 libfmt-dev libexpected-dev libxxhash-dev libzstd-dev
      zlib1g-dev libcli11-dev libboost-context-dev nlohmann-json3-dev)
    string(REGEX REPLACE "-dev$" "" name ${package})
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${folder} RENAME ${name} OPTIONAL
      ${ARGN})
  endforeach()
endfunction()
heddle_install_licences(share/doc/heddle/licenses)
