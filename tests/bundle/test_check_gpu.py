"""Runs bench/check-gpu on the CPU. Linking LLVM statically is slow, so unless HEDDLE_BUNDLE names a
real bundle, the build tree's own files are packed in its place."""

import os
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["HEDDLE_COMMAND"]).parent.parent
SCRIPT = Path(__file__).resolve().parents[2] / "bench/check-gpu"
PARTS = ["bin/heddle", "lib/libheddle.so.0"]
PARTS += [f"lib/heddle/{name}" for name in ("heddle-compile", "compiler.id", "devicelib.bc")]


class CheckGpu(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def pack(self, parts):
        path = self.folder / "bundle.tar.xz"
        with tarfile.open(path, "w:xz", preset=0, dereference=True) as bundle:
            for part in parts:
                bundle.add(BUILD / part, f"heddle-runtime/{part}")
        return path

    def check(self, bundle, *options, device="cpu"):
        command = [sys.executable, SCRIPT, bundle, BUILD, "--nvcc", "", *options]
        environment = dict(os.environ, HEDDLE_DEVICE=device)
        return subprocess.run(command, env=environment, text=True, capture_output=True)

    def test_programs_run_from_a_moved_runtime(self):
        bundle = os.environ.get("HEDDLE_BUNDLE") or self.pack(PARTS)
        result = self.check(bundle, "--only", "symbols", "launch_sync")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, r"\nsymbols +pass\n")
        self.assertRegex(result.stdout, r"\nlaunch_sync +[\d.e-]+\n")

    def test_the_build_tree_does_not_stand_in_for_a_missing_part(self):
        result = self.check(self.pack(PARTS[:2]), "--only", "symbols")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"\nsymbols +FAIL\n")
        result = self.check(self.pack(PARTS[:1]), "--only", "symbols")
        self.assertEqual(result.returncode, 2)
        self.assertIn("does not load the bundle's runtime", result.stderr)

    def test_an_absent_device_or_unknown_name_stops_it(self):
        bundle = self.pack(PARTS[:2])
        result = self.check(bundle, device="cpu:7")
        self.assertEqual(result.returncode, 2)
        self.assertIn("cannot use HEDDLE_DEVICE=cpu:7", result.stderr)
        result = self.check(bundle, "--only", "nonesuch")
        self.assertEqual(result.returncode, 2)
        self.assertIn("nonesuch", result.stderr)


if __name__ == "__main__":
    unittest.main()
