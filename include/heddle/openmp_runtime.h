/* Put before each file that is built with -fopenmp, so that it links with an older libomp. */
#pragma once

/* Clang calls this after a loop with a dynamic schedule. LLVM 19 added it, and there too it does
 * nothing on the host. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak)) void __kmpc_dispatch_deinit(void* location, int thread) {
  (void)location, (void)thread;
}
