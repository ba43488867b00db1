# Heddle within another project, by FetchContent or add_subdirectory. It needs Clang and flags of its
# own, so it is built apart, and the project gets just what find_package(Heddle) would give.

include(ExternalProject)
set(HEDDLE_CMAKE_ARGS "" CACHE STRING "More arguments for configuring Heddle")
set(HEDDLE_ROOT ${CMAKE_CURRENT_BINARY_DIR}/heddle)

ExternalProject_Add(heddle_build
  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR} BINARY_DIR ${HEDDLE_ROOT}
  CMAKE_GENERATOR Ninja CMAKE_ARGS -DHEDDLE_BUILD_TESTS=OFF -DHEDDLE_WERROR=OFF ${HEDDLE_CMAKE_ARGS}
  BUILD_ALWAYS ON BUILD_BYPRODUCTS ${HEDDLE_ROOT}/bin/heddle ${HEDDLE_ROOT}/lib/libheddle.so
  INSTALL_COMMAND "" USES_TERMINAL_CONFIGURE ON USES_TERMINAL_BUILD ON)

# CMake wants the folders of an imported target to exist before the build.
file(MAKE_DIRECTORY ${HEDDLE_ROOT}/include/compat)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include/compat/sycl ${HEDDLE_ROOT}/include/compat/sycl
  SYMBOLIC)

include(${CMAKE_CURRENT_LIST_DIR}/HeddleTargets.cmake)
foreach(target Heddle::command Heddle::heddle Heddle::sycl)
  set_target_properties(${target} PROPERTIES IMPORTED_GLOBAL ON)
  add_dependencies(${target} heddle_build)
endforeach()
