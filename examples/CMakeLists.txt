foreach(name saxpy terrain)
  heddle_cuda_program(example_${name} OUTPUT ${name} SOURCES ${name}.cu FLAGS -O3)
endforeach()
