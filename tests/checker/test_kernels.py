"""What the checker says of each kernel in kernels.cu."""

import re
import unittest
from pathlib import Path

from workspace import HEDDLE, Workspace

SOURCE = Path(__file__).resolve().with_name("kernels.cu")


class Kernels(Workspace):
    def test_each_kernel(self):
        self.cc("-w", SOURCE, "-o", "kernels")
        text = SOURCE.read_text()
        marks = [
            (found[1], found[2], text.count("\n", 0, found.start()) + 1)
            for found in re.finditer(r"// FOUND: (\w+) ([a-z-]+)$", text, re.MULTILINE)
        ]
        for kernel in re.findall(r"^KERNEL\((\w+)\)", text, re.MULTILINE):
            for device in ("cpu", "reference"):
                with self.subTest(kernel=kernel, device=device):
                    self.expect(kernel, device, [mark[1:] for mark in marks if mark[0] == kernel])

    def expect(self, kernel, device, marks):
        result = self.attempt(HEDDLE, "check", "./kernels", kernel, HEDDLE_DEVICE=device)
        wanted = {kind for kind, _ in marks}
        found = set(re.findall(r"^heddle: ([a-z-]+): ", result.stderr, re.MULTILINE))
        # A wrong kernel may also stop, and some of its writes may happen to agree.
        extras = {"fault", "note"} - wanted if wanted - {"note"} else set()
        self.assertEqual(found - extras, wanted, result.stderr)
        self.assertEqual(result.returncode, 1 if wanted - {"note"} else 0, result.stderr)
        for _, line in marks:
            self.assertIn(f"kernels.cu:{line} in", result.stderr)


class Programs(Workspace):
    def test_a_kernel_may_call_through_a_table_that_another_left(self):
        self.write(
            "a.cu",
            """\
            struct Shape { __device__ virtual int sides() { return 0; } };
            struct Square : Shape { __device__ int sides() override { return 4; } };
            __global__ void make(Shape** shape) { *shape = new Square; }
            __global__ void use(Shape** shape) {
              printf("%d\\n", (*shape)->sides());
              delete static_cast<Square*>(*shape);
            }
            int main() {
              Shape** shape;
              cudaMalloc(&shape, sizeof *shape);
              make<<<1, 1>>>(shape);
              use<<<1, 1>>>(shape);
              return cudaFree(shape);
            }
            """,
        )
        self.assertEqual(self.output(HEDDLE, "check", "a.cu"), "4")

    def test_a_graph_leaks_only_what_it_does_not_free(self):
        self.write(
            "a.cu",
            """\
            int main(int count, char**) {
              cudaStream_t stream;
              cudaGraph_t graph;
              cudaGraphExec_t executable;
              void* memory;
              cudaStreamCreate(&stream);
              cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
              cudaMallocAsync(&memory, 100, stream);
              if (count == 1) cudaFreeAsync(memory, stream);
              cudaStreamEndCapture(stream, &graph);
              cudaGraphInstantiate(&executable, graph, 0);
              cudaGraphLaunch(executable, stream);
              return cudaStreamSynchronize(stream);
            }
            """,
        )
        self.cc("a.cu")
        self.succeed(HEDDLE, "check", "./a.out")
        self.assertIn("heddle: leak: ", self.refuse(HEDDLE, "check", "./a.out", "keep"))


if __name__ == "__main__":
    unittest.main()
