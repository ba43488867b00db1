heddle_cuda_test(device_maths SOURCES maths.cu)
heddle_cuda_test(device_intrinsics SOURCES intrinsics.cu)
heddle_cuda_test(device_threads SOURCES threads.cu groups.cu traps.cu FLAGS -arch=sm_80)
heddle_cuda_test(device_units SOURCES inline_ptx.cu narrow_floats.cu textures.cu FLAGS -arch=sm_80)

# What a program sees without includes, in the oldest and newest dialects and with fast maths.
function(heddle_prelude_test name)
  heddle_cuda_program(${name} OUTPUT ${name}.test SOURCES prelude.cu FLAGS ${ARGN})
  get_target_property(program ${name} HEDDLE_PROGRAM)
  heddle_test_on_devices(${name} COMMAND ${program})
endfunction()

heddle_prelude_test(prelude_cxx11 -std=c++11)
heddle_prelude_test(prelude_cxx20_fast_math -std=c++20 --use_fast_math)
