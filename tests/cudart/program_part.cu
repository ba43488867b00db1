__managed__ int total = 4;
__device__ int step = 3;

__device__ int next(int value) { return value + step; }
