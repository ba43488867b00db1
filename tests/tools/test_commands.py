"""The commands that only report."""

import unittest

from workspace import HEDDLE, Workspace

KERNELS = """\
    __global__ void scale(float* values, const int* places) {
      values[threadIdx.x] = sinf(values[places[threadIdx.x]]);
    }
    __global__ void clear(float* values) { values[threadIdx.x] = 0; }
    """


class Usage(Workspace):
    def test_help_names_every_command(self):
        text = self.output(HEDDLE, "--help")
        for command in ("run", "cc", "toolkit", "devices", "explain"):
            self.assertRegex(text, rf"\n +{command} ")
            self.assertIn(f"heddle {command}", self.output(HEDDLE, command, "--help"))

    def test_versions(self):
        self.assertRegex(self.output(HEDDLE, "--version"), r"^heddle \d+\.\d+\.\d+$")
        self.assertIn("release 12.8", self.output(HEDDLE, "cc", "--version"))

    def test_a_wrong_or_missing_command_fails(self):
        self.assertIn("frobnicate", self.refuse(HEDDLE, "frobnicate"))
        self.assertIn("Usage", self.refuse(HEDDLE))


class Devices(Workspace):
    def test_the_default_and_why_others_are_passed_over(self):
        listing = self.output(HEDDLE, "devices")
        self.assertRegex(listing, r"(?m)^cpu .*\n.*\n +default$")
        self.assertRegex(listing, r"(?m)^reference .*\n.*\n +passed over: ")

    def test_the_environment_chooses(self):
        listing = self.output(HEDDLE, "devices", HEDDLE_DEVICE="reference")
        self.assertRegex(listing, r"(?m)^cpu .*\n.*\n +passed over: HEDDLE_DEVICE")
        self.assertRegex(listing, r"(?m)^reference .*\n.*\n +default$")

    def test_a_bad_choice_is_quoted(self):
        for choice in ("acc", "cpu:99", "cuda"):
            self.assertIn(f"'{choice}'", self.refuse(HEDDLE, "devices", HEDDLE_DEVICE=choice))


class Explain(Workspace):
    def setUp(self):
        super().setUp()
        self.write("a.cu", KERNELS)

    def test_every_kernel_with_remarks_by_line(self):
        report = self.output(HEDDLE, "explain", "a.cu")
        self.assertEqual(report.count("back end: SIMD, for blocks of 256x1x1"), 2, report)
        self.assertIn("a.cu:2: ", report)

    def test_one_kernel_for_one_target(self):
        options = ["--kernel", "clear", "--target", "avx2", "--block", "32,2", "--emit", "out"]
        report = self.output(HEDDLE, "explain", *options, "a.cu", "-std=c++20")
        self.assertIn("32x2x1", report)
        self.assertNotIn("scale", report)
        [assembly] = [path.read_text() for path in self.folder.glob("out/*clear*.s")]
        self.assertIn("ymm", assembly)
        self.assertNotIn("zmm", assembly)

    def test_an_object_for_the_reference_executor(self):
        self.cc("-dc", "a.cu")
        report = self.output(HEDDLE, "explain", "--block=8", "a.o", "--target=reference")
        self.assertEqual(report.count("back end: reference"), 2, report)

    def test_mistakes(self):
        for options, complaint in [
            (["--kernel", "absent"], "scale"),
            (["--target", "z80"], "z80"),
            (["--block", "0"], "--block"),
            (["--block", "64,64"], "1 to 1024 threads"),
        ]:
            with self.subTest(options):
                self.assertIn(complaint, self.refuse(HEDDLE, "explain", "a.cu", *options))


if __name__ == "__main__":
    unittest.main()
