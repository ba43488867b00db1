# What Heddle is built with, from conda-forge, for systems other than Debian 12. See docs/install.md.
name: heddle
channels: [conda-forge, nodefaults]
dependencies:
  - clangxx=22.1
  - clangdev=22.1
  - llvmdev=22.1
  - lld=22.1
  - llvm-openmp
  - gxx # Programs must be linked with a C++ library as new as Heddle's.
  - cmake>=3.25
  - ninja
  - make
  - pkg-config
  - python=3.12
  - pip
  - fmt
  - cpp-expected
  - xxhash
  - zstd
  - zlib
  - libxml2-devel
  - cli11
  - nlohmann_json
  - libboost-devel
  - libhwloc
  - dlpack
  - libopenblas
  - opencl-headers
  - ocl-icd
  - gtest
