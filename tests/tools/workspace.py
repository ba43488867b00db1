"""A test case with a folder, a cache and a folder for temporary files, all its own."""

import os
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

HEDDLE = Path(os.environ["HEDDLE_COMMAND"])


def kernel_printing(expression, before=""):
    """A program whose kernel computes an int, which the host prints."""
    return f"""{before}
#include <cstdio>
__global__ void compute(int* out) {{ *out = {expression}; }}
int main() {{
  int* out;
  if (cudaMallocManaged(&out, sizeof *out) != cudaSuccess) return 3;
  compute<<<1, 1>>>(out);
  if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return 4;
  std::printf("%d\\n", *out);
}}
"""


class Workspace(unittest.TestCase):
    def setUp(self):
        # Every path that the tools handle has a space in it.
        root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="heddle test ")))
        self.folder, self.cache, self.temporary = root / "work", root / "cache", root / "tmp"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.environment = dict(os.environ, HEDDLE_CACHE=self.cache, TMPDIR=self.temporary)

    def tearDown(self):
        self.assertEqual(list(self.temporary.glob("heddle*")), [])

    def write(self, name, text, executable=False):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        if executable:
            path.chmod(0o755)
        return path

    def attempt(self, *command, **variables):
        environment = self.environment | variables
        return subprocess.run(
            command,
            cwd=self.folder,
            env=environment,
            capture_output=True,
            errors="surrogateescape",
            check=False,
        )

    def succeed(self, *command, **variables):
        result = self.attempt(*command, **variables)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result

    def output(self, *command, **variables):
        return self.succeed(*command, **variables).stdout.strip()

    def refuse(self, *command, **variables):
        """Runs a command that must fail without crashing, and gives its standard error."""
        result = self.attempt(*command, **variables)
        self.assertGreater(result.returncode, 0, result.stdout + result.stderr)
        return result.stderr

    def cc(self, *arguments, **variables):
        return self.succeed(HEDDLE, "cc", *arguments, **variables)

    def build_and_run(self, *arguments, **variables):
        self.cc(*arguments, "-o", "program", **variables)
        return self.output("./program")
