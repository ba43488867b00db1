heddle_cuda_program(bench_speed OUTPUT speed-suite SOURCES speed/suite.cu FLAGS -O3)
