cmake_minimum_required(VERSION 3.25)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

if(NOT DEFINED CMAKE_CXX_COMPILER)
  set(CMAKE_C_COMPILER clang-22)
  set(CMAKE_CXX_COMPILER clang++-22)
endif()
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug")
project(Heddle VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Runs CUDA, SYCL and parallel C++ on CPUs and GPUs")
if(NOT "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^Clang 22\\.")
  message(FATAL_ERROR "Heddle is built with Clang 22, which ${CMAKE_CXX_COMPILER} is not")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

option(HEDDLE_UNITY "Build each room as one translation unit" ON)
option(HEDDLE_WERROR "Treat compiler warnings as errors" ON)
option(HEDDLE_BUILD_TESTS "Build the tests, benchmarks and examples too" ON)

include(cmake/Dependencies.cmake)
include(cmake/Rooms.cmake)
include(cmake/CudaPrograms.cmake)
include(cmake/StandIns.cmake)
include(cmake/Sanitizers.cmake)

foreach(folder
    src/support src/protocol
    src/ir src/frontend/ptx src/frontend/cpp src/frontend/nvvm src/frontend/array
    src/codegen/common src/codegen/check src/codegen/host src/codegen/reference src/codegen/cpu
    src/codegen/gpu src/codegen/nvptx src/codegen/amdgpu src/codegen/spirv
    src/runtime src/checker src/device/cpu src/device/driver src/device/cuda src/device/hip
    src/device/opencl src/device/all src/api/cudart src/api/cuda src/api/native src/api/nvrtc
    src/api/sycl src/numerics src/api/libraries src/cluster src/array src/api src/modules
    src/tools/compile src/tools/plugin src/tools/dialect src/tools/native src/tools/cc
    src/tools/loader src/tools/heddle
    include devicelib share)
  add_subdirectory(${folder})
endforeach()

include(cmake/Install.cmake)
include(cmake/Packages.cmake)
include(cmake/Bundle.cmake)

if(HEDDLE_BUILD_TESTS)
  enable_testing()
  foreach(folder examples bench tests)
    add_subdirectory(${folder})
  endforeach()
endif()
