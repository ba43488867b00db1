"""A test case that sees every process started from it, and fails if one is left behind."""

import contextlib
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from workspace import HEDDLE, Workspace

BUILD = HEDDLE.parents[1]
HOST = BUILD / "tests/hardening/host"
SUM = "1498500"


class Watched(Workspace):
    def processes(self):
        """Their names by number. Each has the test's cache in its environment."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if bytes(self.cache.parent) in (folder / "environ").read_bytes():
                    found[int(folder.name)] = (folder / "comm").read_text().strip()
        return found

    def eventually(self, condition):
        deadline = time.monotonic() + 120
        while not (result := condition()) and time.monotonic() < deadline:
            time.sleep(0.002)
        return result

    def process_named(self, name):
        def find():
            return [number for number, its in self.processes().items() if its.startswith(name)]

        found = self.eventually(find)
        self.assertTrue(found, f"{name} never started")
        return found[0]

    def tearDown(self):
        self.eventually(lambda: not self.processes())
        left = self.processes()
        for number in left:
            os.kill(number, signal.SIGKILL)
        self.assertEqual(left, {})
        super().tearDown()

    def start(self, *command, **variables):
        """In a group of its own, as a shell would start it."""
        process = subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def with_compiler(self, script):
        """The variables for a program to use a runtime whose compile process is a shell script."""
        self.write("other/lib/heddle/heddle-compile", f"#!/bin/sh\n{script}\n", executable=True)
        for part in ("lib/libheddle.so.0", "lib/heddle/compiler.id"):
            shutil.copy(BUILD / part, self.folder / "other" / part)
        return {"LD_LIBRARY_PATH": str(self.folder / "other/lib")}
