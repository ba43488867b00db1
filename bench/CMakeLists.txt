heddle_cuda_program(bench_speed OUTPUT speed-suite SOURCES speed/suite.cu FLAGS -O3)
heddle_cuda_program(bench_fields OUTPUT fields-suite SOURCES fields/suite.cu FLAGS -O3)
