// Kernels for test_ptx.py. A line "// ptx: ..." is a pattern that the next kernel's PTX matches,
// and
// "// not: ..." one that it does not.
#include <cassert>
#include <cstdio>

// ptx: atom\.global\.add\.u32
// ptx: atom\.global\.add\.f32
// ptx: atom\.global\.inc\.u32
// ptx: atom\.relaxed\.gpu\.global\.cas\.b32
// not: \.sys|fence|membar
extern "C" __global__ void device_atomics(unsigned* count, float* sum) {
  atomicAdd(count, 1);
  atomicAdd(sum, 1.5F);
  atomicInc(count + 1, 9);
  atomicCAS(count + 2, 1, 2);
}

// ptx: atom\.relaxed\.sys\.add\.u32
// ptx: atom\.relaxed\.sys\.min\.u64
// ptx: atom\.relaxed\.sys\.add\.f64
// ptx: atom\.relaxed\.sys\.exch\.b32
extern "C" __global__ void system_atomics(int* count, unsigned long long* least, double* sum,
                                          float* last) {
  atomicSub_system(count, 1);
  atomicMin_system(least, 2);
  atomicAdd_system(sum, 3);
  atomicExch_system(last, 4);
}

// ptx: fence\.sc\.sys;[^@]*atom\.relaxed\.sys\.add\.u32[^@]*fence\.(acquire|acq_rel)\.sys
extern "C" __global__ void ordered_atomic(int* count) {
  __atomic_fetch_add(count, 1, __ATOMIC_SEQ_CST);
}

// ptx: fence\.sc\.cta;[^@]*fence\.sc\.gpu;[^@]*fence\.sc\.sys;
extern "C" __global__ void fences(int* out) {
  __threadfence_block();
  out[0] = 1;
  __threadfence();
  out[1] = 1;
  __threadfence_system();
  asm volatile("" ::: "memory");
}

// The last operands are ((32 - width) << 8) | 31, and for `up` without the 31.
// ptx: shfl\.sync\.down\.b32\s.*, 1, 4127, -1;
// ptx: shfl\.sync\.up\.b32\s.*, 2, 6144, -1;
// ptx: shfl\.sync\.bfly\.b32\s.*, 3, 31, -1;
// ptx: vote\.sync\.ballot\.b32
// ptx: bar\.red\.popc\.u32
extern "C" __global__ void warp(int* out) {
  int value = __shfl_down_sync(~0U, threadIdx.x, 1, 16);
  value = __shfl_xor_sync(~0U, __shfl_up_sync(~0U, value, 2, 8), 3);
  *out = __syncthreads_count(__ballot_sync(~0U, value));
}

// ptx: sin\.approx\.f32
// ptx: ex2\.approx\.f32
// ptx: lg2\.approx\.f32
// ptx: div\.approx\.f32
// ptx: rsqrt\.approx\.f32
// not: fma
extern "C" __global__ void fast_maths(float* x) {
  *x = __fdividef(__expf(__sinf(x[0])), rsqrtf(__logf(x[1])));
}

// ptx: div\.rn\.f32
// ptx: sqrt\.rn\.f32
// not: approx|ftz
extern "C" __global__ void exact_maths(float* x) { *x = sqrtf(x[0]) / x[1]; }

// ptx: cvt\.rzi\.s32\.f32
// not: setp
extern "C" __global__ void conversion(int* out, float x) { *out = x; }

__constant__ float weights[8];

// ptx: \.visible \.const .* heddle_variables
// ptx: ld\.global\.nc
// not: cvta\.to\.const
extern "C" __global__ void constants(float* out) { *out = weights[threadIdx.x]; }

// ptx: \.maxntid 128
// ptx: \.extern \.shared
// ptx: ld\.shared
extern "C" __global__ void __launch_bounds__(128) bounded(int* out) {
  extern __shared__ int tile[];
  *out = tile[threadIdx.x];
}

// The prototypes are those of the PTX interoperability guide.
// ptx: \(\.param \.b32 \w+\) vprintf\s*\((\s*\.param \.b64 \w+,?){2}\s*\)
// ptx: __assertfail\s*\(([^,]*b64[^,]*,){2}[^,]*b32[^,]*(,[^,]*b64[^,]*){2}\)
// ptx: \(\.param \.b64 \w+\) malloc\s*\(\s*\.param \.b64 \w+\s*\)
// ptx: \.func free\s*\(\s*\.param \.b64 \w+\s*\)
extern "C" __global__ void services(void** memory, int count) {
  assert(count > 0);
  printf("%d\n", count);
  free(*memory);
  *memory = malloc(count);
}

// A flag and its value must not be torn apart, on any device.
// ptx: st\.volatile\.global\.b64
extern "C" __global__ void publish(uint2* slot, unsigned value) {
  asm volatile("st.cg.v2.u32 [%0], {1, %1};" ::"l"(slot), "r"(value));
}
