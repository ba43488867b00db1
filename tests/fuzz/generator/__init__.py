"""Makes a random CUDA program from a seed; `kernels.generate` is the way in.

Every program is race-free, ends, and has no undefined behaviour. That stays true when any statement
is removed, which is what the reducer relies on.
"""
