// examples/cluster/heat.cpp as it would be written on MPI alone: blocks of rows, with the exchange
// of halos overlapped by the interior. Each rank has at least three rows.
//
//   mpirun -n 2 heat-by-hand SIDE STEPS
#include <bit>
#include <cstdio>
#include <mpi.h>
#include <string>
#include <vector>

namespace {

void relax(const float* __restrict old, float* __restrict result, long side, long first, long end) {
  for (long y = first; y < end; ++y)
    for (long at = y * side + 1; at < (y + 1) * side - 1; ++at)
      result[at] = 0.25F * (old[at - side] + old[at + side] + old[at - 1] + old[at + 1]);
}

} // namespace

int main(int count, char** arguments) {
  if (count != 3) {
    std::fputs("usage: heat-by-hand SIDE STEPS\n", stderr);
    return 2;
  }
  MPI_Init(&count, &arguments);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int side = std::stoi(arguments[1]);
  const int steps = std::stoi(arguments[2]);
  const long top = 1L * side * rank / ranks;
  const long rows = 1L * side * (rank + 1) / ranks - top;
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;

  std::vector<float> now((rows + 2) * side);
  for (long y = 0; y < rows; ++y)
    for (long x = 0; x < side; ++x)
      now[(y + 1) * side + x] = static_cast<float>((x ^ (top + y)) & 255);
  std::vector<float> next = now;

  const auto step = [&] {
    MPI_Request requests[4];
    MPI_Irecv(now.data(), side, MPI_FLOAT, above, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&now[(rows + 1) * side], side, MPI_FLOAT, below, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&now[side], side, MPI_FLOAT, above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&now[rows * side], side, MPI_FLOAT, below, 0, MPI_COMM_WORLD, &requests[3]);
    relax(now.data(), next.data(), side, 2, rows);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    if (above != MPI_PROC_NULL)
      relax(now.data(), next.data(), side, 1, 2);
    if (below != MPI_PROC_NULL)
      relax(now.data(), next.data(), side, rows, rows + 1);
    now.swap(next);
  };
  step();
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int done = 0; done < steps; ++done)
    step();
  MPI_Barrier(MPI_COMM_WORLD);
  const double seconds = MPI_Wtime() - start;

  unsigned long checksum = 0;
  for (long at = 0; at < rows * side; ++at)
    checksum += std::bit_cast<unsigned>(now[side + at]) * (top * side + at + 1UL);
  MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UNSIGNED_LONG, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    std::printf("checksum %016lx\n%d steps took %.1f ms\n", checksum, steps, 1e3 * seconds);
  MPI_Finalize();
}
