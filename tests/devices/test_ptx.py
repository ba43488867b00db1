"""The PTX that Heddle writes. Nothing here runs it."""

import re
import shutil
import unittest
from pathlib import Path

from workspace import HEDDLE, Workspace

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
PTXAS = shutil.which("ptxas") or shutil.which("ptxas", path="/usr/local/cuda/bin")


class WithPtx(Workspace):
    def emit(self, source, target, *flags):
        folder = self.folder / target / source.stem
        self.succeed(HEDDLE, "explain", "--target", target, "--emit", folder, source, *flags)
        files = sorted(folder.glob("*.ptx"))
        self.assertTrue(files)
        return files


class Instructions(WithPtx):
    def test_each_kernel_has_the_instructions_that_its_comments_name(self):
        source = HERE / "instructions.cu"
        code = {file.stem: file.read_text() for file in self.emit(source, "sm_75")}
        kernels = re.findall(
            r"((?:// \w+: .*\n)+)extern .*? void (?:__\S+ )?(\w+)\(", source.read_text()
        )
        self.assertEqual(sorted(name for _, name in kernels), sorted(code))
        for comments, name in kernels:
            for verdict, pattern in re.findall(r"// (\w+): (.*)", comments):
                with self.subTest(kernel=name, pattern=pattern):
                    check = self.assertRegex if verdict == "ptx" else self.assertNotRegex
                    check(code[name], pattern)

    def test_subnormals_are_flushed_when_asked(self):
        source = self.write("a.cu", "__global__ void square(float* x) { *x *= *x; }")
        (file,) = self.emit(source, "sm_90", "-ftz=true")
        self.assertIn("mul.rn.ftz.f32", file.read_text())


@unittest.skipUnless(PTXAS, "ptxas is not installed")
class Assembly(WithPtx):
    def test_ptxas_accepts_every_kernel(self):
        accept = ROOT / "tests/accept"
        sources = [HERE / "instructions.cu", ROOT / "bench/speed/suite.cu"]
        for source in sources + sorted([*accept.glob("core/*.cu"), *accept.glob("advanced/*.cu")]):
            if source.stem in ("cublas_gemm", "cufft_basics"):
                continue  # They have no kernels of their own.
            flags = "".join(re.findall(r"(?m)^// flags:(.*)", source.read_text())).split()
            built = self.folder / f"{source.stem}.o"
            self.cc("-c", source, "-o", built, f"-I{accept}", "-arch=sm_80", *flags)
            for target in ("sm_75", "sm_90"):
                with self.subTest(source=source.name, target=target):
                    for file in self.emit(built, target):
                        self.succeed(PTXAS, f"-arch={target}", file, "-o", "kernel.cubin")


if __name__ == "__main__":
    unittest.main()
