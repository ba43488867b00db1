heddle_cuda_program(bench_speed OUTPUT speed-suite SOURCES speed/suite.cu FLAGS -O3)
heddle_cuda_program(bench_fields OUTPUT fields-suite SOURCES fields/suite.cu FLAGS -O3)
if(OPENMP_LIBRARY)
  heddle_cuda_program(bench_host OUTPUT beside-host SOURCES host/beside_host.cu
    FLAGS -O3 -arch=sm_80 -Xcompiler=-fopenmp,-march=native)
endif()
