"""Device choice, and Heddle's use of NVIDIA's driver, against fake_cuda/. No GPU takes part."""

import os
import re
import unittest
from pathlib import Path

from workspace import HEDDLE, Workspace

PROGRAMS = Path(os.environ["HEDDLE_PROGRAMS"])


class WithFakeDriver(Workspace):
    def setUp(self):
        super().setUp()
        self.environment["HEDDLE_CUDA_DRIVER"] = os.environ["HEDDLE_FAKE_DRIVER"]
        self.environment.pop("CUDA_VISIBLE_DEVICES", None)

    def play(self, scenario, **variables):
        return self.succeed(PROGRAMS / "scenarios", scenario, **variables)

    def names(self, **variables):
        return re.findall(r"device: (.*)", self.play("names", **variables).stdout)

    def assert_listed(self, pattern, **variables):
        self.assertRegex(self.output(HEDDLE, "devices", **variables), "(?m)" + pattern)

    def assert_cpu_is_default(self, **variables):
        self.assert_listed(r"^cpu .*\n.*\n +default$", **variables)


class Choice(WithFakeDriver):
    def test_a_discrete_gpu_is_preferred_to_an_integrated_one_listed_first(self):
        gpus = {"FAKE_CUDA_GPUS": "87i,90"}
        self.assertEqual(self.names(**gpus), ["Fake GPU 1"])
        self.assert_listed(r"^cuda:1 +Fake GPU 1\n.* 9\.0\n +default$", **gpus)
        self.assert_listed(r"^cuda:0 .*\(integrated\)\n.*\n.*HEDDLE_DEVICE=cuda:0$", **gpus)
        self.assertEqual(self.names(HEDDLE_DEVICE="cuda:0", **gpus), ["Fake GPU 0"])

    def test_the_cpu_is_preferred_to_an_integrated_gpu(self):
        self.assert_cpu_is_default(FAKE_CUDA_GPUS="87i")

    def test_all_discrete_gpus_are_used_in_the_order_of_cuda_visible_devices(self):
        names = self.names(FAKE_CUDA_GPUS="75,80,90", CUDA_VISIBLE_DEVICES="2,0")
        self.assertEqual(names, ["Fake GPU 2", "Fake GPU 0"])

    def test_hiding_every_gpu_leaves_the_cpu_without_complaint(self):
        self.assert_cpu_is_default(CUDA_VISIBLE_DEVICES="")
        self.assert_listed(r"^cuda .*CUDA_VISIBLE_DEVICES", CUDA_VISIBLE_DEVICES="")
        self.assertEqual(self.play("launch", CUDA_VISIBLE_DEVICES="").stderr, "")

    def test_listing_starts_no_gpu(self):
        self.assertNotIn("fake:", self.output(HEDDLE, "devices") + self.play("names").stdout)

    def test_an_index_out_of_range_is_quoted(self):
        complaint = self.refuse(HEDDLE, "devices", HEDDLE_DEVICE="cuda:99")
        self.assertIn("'cuda:99', but this machine has 1 such", complaint)

    def test_an_unusable_driver_or_gpu_is_explained(self):
        for variables, reason in (
            ({"HEDDLE_CUDA_DRIVER": "./absent.so"}, "HEDDLE_CUDA_DRIVER cannot be opened"),
            ({"HEDDLE_CUDA_DRIVER": "libm.so.6"}, "has no cuDriverGetVersion"),
            ({"FAKE_CUDA_VERSION": "10020"}, "too old: it supports CUDA 10.2"),
            ({"FAKE_CUDA_INIT": "34"}, "driver is missing"),
            ({"FAKE_CUDA_INIT": "803"}, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"),
            ({"FAKE_CUDA_GPUS": "61"}, "has compute capability 6.1, and Heddle needs 7.0"),
        ):
            with self.subTest(reason):
                self.assert_cpu_is_default(**variables)
                self.assert_listed("passed over: .*" + reason, **variables)
                chosen = self.attempt(
                    PROGRAMS / "scenarios", "names", HEDDLE_DEVICE="cuda", **variables
                )
                self.assertIn("cudaErrorNoDevice", chosen.stdout)
                self.assertIn(reason, chosen.stderr)

    def test_a_program_says_why_it_passes_over_a_broken_driver(self):
        self.assertIn("too old", self.play("names", FAKE_CUDA_VERSION="10020").stderr)


class Versions(WithFakeDriver):
    def test_the_ptx_suits_both_the_gpu_and_the_driver(self):
        for gpu, driver, code in (
            ("90", "13000", "87 for sm_90"),
            ("150", "15000", "87 for sm_120"),
            ("87", "11040", "74 for sm_86"),
            ("90", "12020", "81 for sm_90"),
            ("90", "11000", "70 for sm_80"),
            ("70", "12000", "78 for sm_70"),
        ):
            with self.subTest(gpu=gpu, driver=driver):
                output = self.play("launch", FAKE_CUDA_GPUS=gpu, FAKE_CUDA_VERSION=driver).stdout
                self.assertIn(f"module of PTX {code}\n", output)
                self.assertIn("fake: launch", output)


class Failures(WithFakeDriver):
    def test_a_fault_names_kernel_device_and_code_and_lasts_until_a_reset(self):
        for code, error, words in (
            (702, "LaunchTimeout", "timeout .*CUDA_ERROR_LAUNCH_TIMEOUT"),
            (700, "IllegalAddress", "illegal address .*CUDA_ERROR_ILLEGAL_ADDRESS"),
            (710, "Assert", "assertion"),
            (716, "MisalignedAddress", "misaligned"),
            (719, "LaunchFailure", "trapped"),
            (999, "Unknown", "waiting for .*CUDA_ERROR_UNKNOWN"),
        ):
            with self.subTest(code):
                result = self.play("fault", FAKE_CUDA_FAULT=str(code))
                self.assertIn(f"fault: cudaError{error}\n", result.stdout)
                (message,) = result.stderr.splitlines()
                self.assertRegex(message, rf"{words}.*\({code}\)")
                self.assertRegex(message, r"kernel 'add_42.* on cuda:0 \(Fake GPU 0\)")

    def test_every_kernel_that_may_have_failed_is_named(self):
        message = self.play("suspects", FAKE_CUDA_FAULT="700", FAKE_CUDA_FAULTY_LAUNCH="2").stderr
        self.assertRegex(message, r"one of the kernels 'count.*', 'take")

    def test_refused_ptx_comes_with_the_drivers_log(self):
        result = self.play("launch", FAKE_CUDA_JIT_ERROR="line 3: no such thing")
        self.assertIn("launch: cudaErrorNoKernelImageForDevice\nwait: cudaSuccess", result.stdout)
        self.assertRegex(result.stderr, r"'add_42.*CUDA_ERROR_INVALID_PTX.*\nline 3: no such thing")


class Work(WithFakeDriver):
    def variables_seen(self, output):
        return [sorted(map(int, line.split())) for line in re.findall("variables(.*)", output)]

    def test_each_argument_arrives_whole(self):
        self.assertIn(
            "of 2x3x4 by 5x6x7, shared 100000, "
            "arguments 41 01000000020000000300000004000000 01 000000000000f03f,",
            self.play("arguments").stdout,
        )

    def test_kernels_see_variables_until_a_reset_restores_them(self):
        seen = self.variables_seen(self.play("variables").stdout)
        self.assertEqual(seen, [[3, 7], [7, 11], [3, 7]])

    def test_managed_variables_are_the_hosts_own_on_every_gpu(self):
        output = self.output(PROGRAMS / "managed", FAKE_CUDA_GPUS="90,90")
        self.assertEqual(self.variables_seen(output), [[5, 60]] * 3)

    def test_a_kernel_with_too_many_registers_for_its_block_is_compiled_again(self):
        output = self.play("registers", FAKE_CUDA_REGISTERS="128").stdout
        self.assertEqual(output.count("fake: module"), 2)
        self.assertIn("by 1024x1x1", output)

    def test_memory(self):
        self.assertIn("prefetch 64 to 0", self.play("memory").stdout)

    def test_registered_memory(self):
        self.play("registration")

    def test_streams_and_events(self):
        self.play("streams")

    def test_any_thread_may_make_any_call(self):
        self.assertEqual(self.play("threads").stdout.count("fake: context"), 1)

    def test_copies_and_events_between_devices(self):
        for devices in ("cuda", "cuda:0,cuda:1", "cpu,cuda:1"):
            output = self.play("two_devices", HEDDLE_DEVICE=devices, FAKE_CUDA_GPUS="75,90").stdout
            self.assertIn("launch on GPU 1", output)
        self.assertNotIn("fake: launch", self.play("two_devices", HEDDLE_DEVICE="cuda,cpu").stdout)


if __name__ == "__main__":
    unittest.main()
