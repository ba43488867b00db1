"""A workspace whose programs run on Intel's OpenCL runtime for CPUs."""

import os
import unittest

from workspace import HEDDLE, Workspace

RUNTIME = HEDDLE.parent.parent / "packages/opencl"


def opencl_environment(folder):
    """For a program that runs in `folder`."""
    return {
        "HEDDLE_DEVICE": "opencl",
        "OCL_ICD_VENDORS": RUNTIME / "etc/OpenCL/vendors",
        "LD_PRELOAD": os.path.relpath(RUNTIME / "lib/libstdc++.so.6", folder),
    }


@unittest.skipUnless(RUNTIME.exists(), "no OpenCL runtime: `make test` needs micromamba for one")
class OnIntelOpenCl(Workspace):
    def setUp(self):
        super().setUp()
        self.environment |= opencl_environment(self.folder)
