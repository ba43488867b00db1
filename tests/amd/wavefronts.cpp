// Runs one block of an AMD kernel's final IR on the host, with a thread for each lane, and prints
// the words that it wrote. The intrinsics follow LLVM's AMDGPU guide and AMD's instruction set
// manuals. All the lanes of a wavefront that have not exited must reach each one together.
//
// Usage: wavefronts LANES X Y Z

#include <algorithm>
#include <array>
#include <barrier>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <string>
#include <thread>
#include <vector>

namespace {

struct Wavefront {
  explicit Wavefront(unsigned lanes) : step(lanes) {}

  /// Every lane's value; 0 for those that are absent.
  std::array<std::uint32_t, 64> exchange(unsigned lane, std::uint32_t value) {
    values.at(lane) = value;
    step.arrive_and_wait();
    const std::array<std::uint32_t, 64> all = values;
    step.arrive_and_wait();
    values.at(lane) = 0;
    return all;
  }

  std::barrier<> step;
  std::array<std::uint32_t, 64> values{};
};

struct HiddenArguments {
  std::array<std::uint32_t, 3> block_count{7, 8, 9};
  std::array<std::uint16_t, 3> group_size{};
};

unsigned wavefront_lanes;
HiddenArguments hidden;
std::barrier<>* block_barrier;
thread_local unsigned thread;
thread_local Wavefront* wavefront;

unsigned lane() { return thread % wavefront_lanes; }

unsigned count_below_lane(std::uint64_t mask) {
  return std::popcount(mask & ((std::uint64_t{1} << lane()) - 1));
}

} // namespace

extern "C" {

void heddle_kernel(std::uint32_t* out);

unsigned amdgcn_workitem_id_x() { return thread % hidden.group_size[0]; }
unsigned amdgcn_workitem_id_y() { return thread / hidden.group_size[0] % hidden.group_size[1]; }
unsigned amdgcn_workitem_id_z() { return thread / hidden.group_size[0] / hidden.group_size[1]; }
unsigned amdgcn_workgroup_id_x() { return 4; }
unsigned amdgcn_workgroup_id_y() { return 5; }
unsigned amdgcn_workgroup_id_z() { return 6; }
const void* amdgcn_implicitarg_ptr() { return &hidden; }
void amdgcn_s_barrier() { block_barrier->arrive_and_wait(); }
void amdgcn_wave_barrier() { wavefront->step.arrive_and_wait(); }

unsigned amdgcn_mbcnt_lo(unsigned mask, unsigned base) { return base + count_below_lane(mask); }
unsigned amdgcn_mbcnt_hi(unsigned mask, unsigned base) {
  return base + count_below_lane(std::uint64_t{mask} << 32);
}

unsigned amdgcn_ds_bpermute(unsigned byte_offset, unsigned value) {
  return wavefront->exchange(lane(), value).at(byte_offset / 4 % wavefront_lanes);
}

unsigned amdgcn_readlane_i32(unsigned value, unsigned source) {
  return wavefront->exchange(lane(), value).at(source);
}

std::uint64_t amdgcn_ballot_i64(unsigned condition) {
  std::uint64_t votes = 0;
  const auto all = wavefront->exchange(lane(), condition & 1);
  for (unsigned voter = 0; voter < wavefront_lanes; ++voter)
    votes |= std::uint64_t{all.at(voter)} << voter;
  return votes;
}
unsigned amdgcn_ballot_i32(unsigned condition) { return amdgcn_ballot_i64(condition); }

} // extern "C"

int main(int /*argc*/, char** argv) {
  wavefront_lanes = std::stoi(argv[1]);
  unsigned count = 1;
  for (unsigned axis = 0; axis < 3; ++axis)
    count *= hidden.group_size.at(axis) = std::stoi(argv[2 + axis]);

  std::barrier<> barrier(count);
  block_barrier = &barrier;
  std::deque<Wavefront> wavefronts;
  for (unsigned first = 0; first < count; first += wavefront_lanes)
    wavefronts.emplace_back(std::min(wavefront_lanes, count - first));

  std::vector<std::uint32_t> out(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (unsigned index = 0; index < count; ++index)
    threads.emplace_back([&, index] {
      thread = index;
      wavefront = &wavefronts[index / wavefront_lanes];
      heddle_kernel(out.data());
      wavefront->step.arrive_and_drop();
      barrier.arrive_and_drop();
    });
  threads.clear();
  for (const std::uint32_t word : out)
    std::printf("%u\n", word);
}
