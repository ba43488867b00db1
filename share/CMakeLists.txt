# The files through which shells, man and build systems know Heddle.

set(share ${PROJECT_BINARY_DIR}/share)
configure_file(heddle.1 ${share}/man/man1/heddle.1 @ONLY)
configure_file(completion.bash ${share}/bash-completion/completions/heddle COPYONLY)
configure_file(completion.zsh ${share}/zsh/site-functions/_heddle COPYONLY)

foreach(package heddle heddle-cuda heddle-sycl)
  configure_file(${package}.pc ${HEDDLE_LIB_DIR}/pkgconfig/${package}.pc @ONLY)
endforeach()

foreach(file HeddleConfig.cmake HeddleTargets.cmake)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/${file} ${HEDDLE_LIB_DIR}/cmake/Heddle/${file} COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${HEDDLE_LIB_DIR}/cmake/Heddle/HeddleConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
