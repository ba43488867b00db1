"""Runs the back end's final IR on simulated wavefronts, against what CUDA's guide says each thread
gets. This checks the lowering, not LLVM's machine code nor a GPU."""

import os
import re
import unittest

from amd_tools import LANES, LLVM, AmdCase, output


def votes(t, count, holds):
    """The lanes of thread t's warp that exist and for which `holds`."""
    first = t - t % 32
    return sum(1 << lane for lane in range(32) if first + lane < count and holds(first + lane))


# Each case is a kernel's statements, and what thread t of n then stores.
CASES = {
    "broadcast": ("r = __shfl_sync(~0u, t, 3);", lambda t, n: t - t % 32 + 3),
    "wrapped": ("r = __shfl_sync(~0u, t, t + 33);", lambda t, n: t - t % 32 + (t + 1) % 32),
    "up": ("r = __shfl_up_sync(~0u, t, 5);", lambda t, n: t - 5 if t % 32 >= 5 else t),
    "down": ("r = __shfl_down_sync(~0u, t, 3, 8);", lambda t, n: t + 3 if t % 8 < 5 else t),
    "butterfly": ("r = __shfl_xor_sync(~0u, t, 17);", lambda t, n: t ^ 17),
    "ballot": (
        "r = __ballot_sync(~0u, t % 3 == 0);",
        lambda t, n: votes(t, n, lambda other: other % 3 == 0),
    ),
    "half_ballots": (
        "r = __ballot_sync(t & 16 ? 0xffff0000 : 0xffff, t % 5);",
        lambda t, n: votes(t, n, lambda other: other % 5 and other & 16 == t & 16),
    ),
    "any": ("r = __any_sync(~0u, t == 40);", lambda t, n: int(t // 32 == 1)),
    "sum": (
        "r = __reduce_add_sync(~0u, t);",
        lambda t, n: sum(range(t - t % 32, t - t % 32 + 32)),
    ),
    "exited": (
        "if (t % 4 == 1) return; r = __activemask();",
        lambda t, n: 0 if t % 4 == 1 else votes(t, n, lambda other: other % 4 != 1),
    ),
    "block_votes": (
        "if (t < 2) return; r = __syncthreads_count(t % 2) + 1000 * __syncthreads_and(t > 1)"
        " + 2000 * __syncthreads_and(t > 2) + 4000 * __syncthreads_or(t == 70)"
        " + 8000 * __syncthreads_or(t == 0);",
        lambda t, n: 0 if t < 2 else n // 2 - 1 + 1000 + 4000,
    ),
    "shared": (
        "__shared__ unsigned cell[96]; cell[t] = t; __syncthreads(); r = cell[95 - t];",
        lambda t, n: 95 - t,
    ),
    "grid": (
        "const unsigned digits[] = {blockIdx.x, blockIdx.y, blockIdx.z, gridDim.x, gridDim.y,"
        " gridDim.z, blockDim.z}; for (unsigned digit : digits) r = r * 10 + digit;",
        lambda t, n: 4567892,
    ),
}
BLOCK = (12, 4, 2)  # One and a half wavefronts of 64.

KERNEL = """extern "C" __global__ void {name}_case(unsigned* out) {{
  unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, r = 0;
  {statements}
  out[t] = r;
}}
"""


def for_host(ir):
    """The same IR, with AMD's intrinsics as calls of the simulator."""
    ir = re.sub(r"@llvm\.(amdgcn[\w.]*)", lambda name: "@" + name[1].replace(".", "_"), ir)
    ir = re.sub(r'"target-(cpu|features)"="[^"]*"|amdgpu_kernel', "", ir)
    return re.sub(r"^target (triple|datalayout).*", "", ir, flags=re.MULTILINE)


class Warps(AmdCase):
    def check(self, target):
        text = "".join(KERNEL.format(name=name, statements=case[0]) for name, case in CASES.items())
        _, folder = self.emit(self.source(text), target)
        count = BLOCK[0] * BLOCK[1] * BLOCK[2]
        for name, (_, expected) in CASES.items():
            with self.subTest(name):
                ir, program = folder / f"{name}_case.final.ll", folder / name
                ir.write_text(for_host(ir.read_text()))
                simulator = os.environ["WAVEFRONTS"]
                output(LLVM / "clang++", "-w", "-fuse-ld=lld", ir, simulator, "-o", program)
                words = output(program, str(LANES[target]), *map(str, BLOCK)).split()
                self.assertEqual(list(map(int, words)), [expected(t, count) for t in range(count)])

    def test_a_wavefront_of_64_is_two_warps(self):
        self.check("gfx90a")

    def test_a_wavefront_of_32_is_one_warp(self):
        self.check("gfx1100")


if __name__ == "__main__":
    unittest.main()
