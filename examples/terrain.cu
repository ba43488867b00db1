// Generates a terrain, smooths it, and shades it as a relief map. The smoothing and shading run
// twice, as CUDA kernels and as plain C++ loops, and the two pictures must agree.
//
//   heddle run -O3 examples/terrain.cu -- terrain.bmp

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <vector>

constexpr int width = 6784;
constexpr int height = 3480;
constexpr size_t cells = size_t{width} * height;
constexpr int tile_width = 32;
constexpr int tile_height = 8;
constexpr int radius = 2; // Of the smoothing window.

/// Blue, green and red, from the lowest byte up.
using Pixel = uint32_t;

// The terrain: layers of smooth noise, each twice as fine and half as high as the last.

__device__ float lattice_value(unsigned x, unsigned y) {
  unsigned hash = x * 0x9e3779b1u ^ y * 0x85ebca77u;
  hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
  hash = (hash ^ hash >> 13) * 0x297a2d39u;
  return (hash >> 8) * 0x1p-23f - 1;
}

__host__ __device__ float blend(float from, float to, float share) {
  return from + (to - from) * share;
}

__device__ float noise(float x, float y) {
  const int column = floorf(x), row = floorf(y);
  const auto ease = [](float t) { return t * t * t * (t * (6 * t - 15) + 10); };
  const float across = ease(x - column), down = ease(y - row);
  return blend(blend(lattice_value(column, row), lattice_value(column + 1, row), across),
               blend(lattice_value(column, row + 1), lattice_value(column + 1, row + 1), across),
               down);
}

__global__ void generate(float* metres) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  float u = x / 1100.f, v = y / 1100.f, amplitude = 1500, sum = 350;
  for (int layer = 0; layer < 9; ++layer) {
    sum += amplitude * noise(u, v);
    // Turning each layer hides the lattice.
    const float turned = 1.6f * u - 1.2f * v + 17;
    v = 1.2f * u + 1.6f * v + 5;
    u = turned;
    amplitude *= 0.5f;
  }
  metres[y * width + x] = sum;
}

// The arithmetic of one cell, which the kernels and the loops share.

/// Beyond the edge, the nearest cell stands in.
__host__ __device__ float cell_at(const float* metres, int x, int y) {
  return metres[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
}

/// The binomial average of `at(dx, dy)` over the window.
template <class At> __host__ __device__ float smooth(At at) {
  const float weights[2 * radius + 1] = {1 / 16.f, 4 / 16.f, 6 / 16.f, 4 / 16.f, 1 / 16.f};
  float sum = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    for (int dx = -radius; dx <= radius; ++dx)
      sum += weights[dy + radius] * weights[dx + radius] * at(dx, dy);
  return sum;
}

__host__ __device__ float3 blend(float3 from, float3 to, float share) {
  share = fminf(fmaxf(share, 0), 1);
  return {blend(from.x, to.x, share), blend(from.y, to.y, share), blend(from.z, to.z, share)};
}

/// Colours a cell by its altitude, and lights it from the north-west.
__host__ __device__ Pixel shade(const float* metres, int x, int y) {
  const float altitude = cell_at(metres, x, y);
  float3 colour = blend({18, 52, 104}, {88, 156, 190}, 1 + altitude / 900); // Sea
  colour = blend(colour, {92, 146, 84}, altitude / 12);                     // Lowland
  colour = blend(colour, {186, 164, 116}, (altitude - 200) / 800);          // Upland
  colour = blend(colour, {250, 250, 252}, (altitude - 1350) / 400);         // Snow

  const float relief = blend(0.008f, 0.05f, fminf(fmaxf(altitude / 60, 0), 1));
  const float east = relief * (cell_at(metres, x + 1, y) - cell_at(metres, x - 1, y));
  const float south = relief * (cell_at(metres, x, y + 1) - cell_at(metres, x, y - 1));
  const float facing = (0.5f * (east + south) + 0.707f) / sqrtf(east * east + south * south + 1);
  const float light = 0.25f + 0.75f * powf(fmaxf(facing, 0), 0.8f);
  return int(colour.x * light) << 16 | int(colour.y * light) << 8 | int(colour.z * light);
}

// The kernels.

__global__ void smooth_kernel(const float* rough, float* smoothed) {
  __shared__ float tile[tile_height + 2 * radius][tile_width + 2 * radius];
  const int left = blockIdx.x * tile_width, top = blockIdx.y * tile_height;
  const int column = threadIdx.x, row = threadIdx.y;
  for (int j = row; j < tile_height + 2 * radius; j += tile_height)
    for (int i = column; i < tile_width + 2 * radius; i += tile_width)
      tile[j][i] = cell_at(rough, left + i - radius, top + j - radius);
  __syncthreads();

  if (left + column < width && top + row < height)
    smoothed[(top + row) * width + left + column] =
        smooth([&](int dx, int dy) { return tile[row + radius + dy][column + radius + dx]; });
}

__global__ void shade_kernel(const float* metres, Pixel* picture) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    picture[y * width + x] = shade(metres, x, y);
}

// The host.

void draw_with_loops(const float* rough, float* smoothed, Pixel* picture) {
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      smoothed[y * width + x] =
          smooth([&](int dx, int dy) { return cell_at(rough, x + dx, y + dy); });
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      picture[y * width + x] = shade(smoothed, x, y);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

template <class T> T* allocate_on_device() {
  T* memory = nullptr;
  check(cudaMalloc(&memory, cells * sizeof(T)));
  return memory;
}

template <class T> std::vector<T> download(const T* memory) {
  std::vector<T> values(cells);
  check(cudaMemcpy(values.data(), memory, cells * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

/// The time of a second run; the first pays for compiling and for touching memory.
template <class Work> double warm_milliseconds(Work work) {
  work();
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// Rounding may differ, and so move a channel by one step.
bool agree(Pixel a, Pixel b) {
  for (int shift = 0; shift < 24; shift += 8)
    if (std::abs(int(a >> shift & 255) - int(b >> shift & 255)) > 1)
      return false;
  return true;
}

bool write_bmp(const char* path, const std::vector<Pixel>& picture) {
  static_assert(3 * width % 4 == 0, "rows need no padding");
  constexpr uint32_t header_bytes = 54, planes_and_depth = 1 | 24 << 16;
  const uint32_t header[13] = {header_bytes + 3 * cells, 0, header_bytes, 40, width, height,
                               planes_and_depth};
  std::ofstream file(path, std::ios::binary);
  file.write("BM", 2).write(reinterpret_cast<const char*>(header), sizeof header);
  std::vector<char> row(3 * width);
  for (int y = height - 1; y >= 0; --y) {
    for (int i = 0; i < 3 * width; ++i)
      row[i] = picture[y * width + i / 3] >> 8 * (i % 3);
    file.write(row.data(), row.size());
  }
  return file.flush().good();
}

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : "terrain.bmp";
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("Smoothing and shading a %d x %d terrain on %s\n", width, height, device.name);

  const dim3 block(tile_width, tile_height);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  float* rough = allocate_on_device<float>();
  float* smoothed = allocate_on_device<float>();
  Pixel* shaded = allocate_on_device<Pixel>();
  generate<<<grid, block>>>(rough);
  const double kernel_time = warm_milliseconds([&] {
    smooth_kernel<<<grid, block>>>(rough, smoothed);
    shade_kernel<<<grid, block>>>(smoothed, shaded);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  });
  const std::vector<float> terrain = download(rough);
  const std::vector<Pixel> picture = download(shaded);
  check(cudaFree(rough));
  check(cudaFree(smoothed));
  check(cudaFree(shaded));

  std::vector<float> scratch(cells);
  std::vector<Pixel> expected(cells);
  const double loop_time =
      warm_milliseconds([&] { draw_with_loops(terrain.data(), scratch.data(), expected.data()); });
  std::printf("  CUDA kernels:    %7.1f ms\n", kernel_time);
  std::printf("  plain C++ loops: %7.1f ms on one thread (%.1f times as long)\n", loop_time,
              loop_time / kernel_time);

  if (!std::equal(picture.begin(), picture.end(), expected.begin(), agree)) {
    std::fprintf(stderr, "The two pictures differ.\n");
    return 1;
  }
  if (!write_bmp(path, picture)) {
    std::perror(path);
    return 1;
  }
  std::printf("The two pictures agree. Wrote %s\n", path);
}
