"""Signals, children and limits give the right result or a clear error, and leave no process."""

import os
import pty
import shutil
import signal
import subprocess
import unittest

from processes import BUILD, HOST, SUM, Watched
from workspace import HEDDLE, kernel_printing

COMPILER = BUILD / "lib/heddle/heddle-compile"
FORKED = "this process was forked from one that had used the devices"


class Forking(Watched):
    def test_before_the_first_call_both_sides_work(self):
        self.assertEqual(self.output(HOST, "fork-first").splitlines(), [SUM, SUM, "a child gave 0"])

    def test_later_the_child_gets_an_error_and_the_parent_goes_on(self):
        result = self.succeed(HOST, "fork-while-busy")
        self.assertEqual(
            result.stdout.splitlines(), ["cudaErrorInitializationError", "a child gave 3", SUM]
        )
        self.assertIn(FORKED, result.stderr)

    def test_the_same_for_the_objects_of_each_cxx_api(self):
        lines = self.output(HOST.with_name("forks")).splitlines()
        self.assertEqual(lines[:3], ["native 99", "array 4950", "sycl 5"])
        self.assertEqual([FORKED in line for line in lines[3:6]], [True] * 3, lines)
        self.assertEqual(lines[6:], lines[:3])


class Ending(Watched):
    def test_exit_with_work_still_queued(self):
        for device in ("cpu", "reference"):
            result = self.attempt(HOST, "exit-while-busy", HEDDLE_DEVICE=device)
            self.assertEqual((result.returncode, result.stderr), (7, ""))

    def test_an_interrupt_ends_a_wait(self):
        program = self.start(HOST, "wait-for-ever")
        self.assertEqual(program.stdout.readline(), "waiting\n")
        os.killpg(program.pid, signal.SIGINT)
        self.assertEqual(program.wait(), -signal.SIGINT)

    def endless_source(self):
        os.mkfifo(self.folder / "endless.h")
        self.write("a.cu", kernel_printing("1", '#include "endless.h"'))

    def test_an_interrupt_ends_a_build(self):
        self.endless_source()
        build = self.start(HEDDLE, "cc", "a.cu")
        self.process_named("clang")
        os.killpg(build.pid, signal.SIGINT)
        self.assertEqual(build.wait(), -signal.SIGINT)
        self.assertFalse((self.folder / "a.out").exists())

    def test_a_killed_build_takes_its_tools_with_it(self):
        self.endless_source()
        build = self.start(HEDDLE, "cc", "a.cu")
        self.process_named("clang")
        build.kill()
        self.assertTrue(self.eventually(lambda: not self.processes()))
        shutil.rmtree(self.temporary)  # No program can tidy up after that signal.

    def test_a_program_killed_while_it_compiles_spoils_nothing(self):
        program = self.start(HOST, "wait-for-ever")
        self.process_named("heddle-compile")
        program.kill()
        self.assertEqual(self.output(HOST), SUM)


class Compiler(Watched):
    def test_one_that_is_killed_is_replaced(self):
        script = f'mkdir first 2>/dev/null && kill -9 $$; exec "{COMPILER}"'
        self.assertEqual(self.output(HOST, **self.with_compiler(script)), SUM)

    def test_one_that_is_always_killed_is_an_error(self):
        errors = self.refuse(HOST, **self.with_compiler("kill -9 $$"))
        self.assertRegex(errors, "kernel '.*triple.*': the compile process was ended by signal 9")

    def test_one_that_never_ends_is_stopped(self):
        stuck = self.with_compiler("exec sleep 1000")
        for deed in ("sum", "own-handlers"):
            errors = self.refuse(HOST, deed, HEDDLE_COMPILE_TIMEOUT="1", **stuck)
            self.assertRegex(errors, "kernel '.*triple.*': .* no answer in 1 s.*COMPILE_TIMEOUT")
        self.assertIn("'soon'", self.refuse(HOST, HEDDLE_COMPILE_TIMEOUT="soon"))

    def test_a_slow_one_shows_progress_on_a_terminal_alone(self):
        os.mkfifo(self.folder / "go")
        slow = self.with_compiler(f'read word < go; exec "{COMPILER}"')
        piped = self.start(HOST, HEDDLE_COMPILE_TIMEOUT="4", **slow)
        self.assertNotIn("so far", piped.communicate()[1])

        screen, terminal = pty.openpty()
        environment = self.environment | slow
        with subprocess.Popen(
            [HOST], cwd=self.folder, env=environment, stdout=subprocess.PIPE, stderr=terminal
        ) as program:
            os.close(terminal)
            with open(screen) as lines:
                self.assertRegex(lines.readline(), r"compiling kernel '.*triple.*' \(3 s so far\)")
                (self.folder / "go").write_text("\n")
                self.assertEqual(program.stdout.read().decode().strip(), SUM)


class Hangs(Watched):
    def test_a_grid_that_cannot_meet_is_explained(self):
        self.write(
            "a.cu",
            """#include <cooperative_groups.h>
            __global__ void meet() { cooperative_groups::this_grid().sync(); }
            int main() { meet<<<4096, 32>>>(); return cudaDeviceSynchronize(); }""",
        )
        self.cc("a.cu", "-o", "program")
        program = self.start("./program", HEDDLE_DEVICE="cpu", HEDDLE_THREADS="1")
        self.assertRegex(program.stderr.readline(), "kernel 'meet' .* cooperative launch")
        program.kill()
        program.wait()


class Handlers(Watched):
    def test_a_program_keeps_its_timers_and_its_own_faults(self):
        self.assertEqual(
            self.output(HOST, "own-handlers").splitlines(),
            [SUM, "NVRTC_SUCCESS", "cudaErrorIllegalAddress", "the handler saw 1"],
        )

    def test_a_program_that_survives_an_interrupt_keeps_its_compiler(self):
        program = self.start(HOST, "survive-interrupts")
        self.assertEqual(program.stdout.readline(), "ready\n")
        while program.poll() is None:
            os.killpg(program.pid, signal.SIGINT)
        self.assertEqual(program.communicate(), (SUM + "\n", ""))

    def test_the_command_works_when_children_are_ignored(self):
        self.write("a.cu", kernel_printing("6"))
        self.assertEqual(self.output("env", "--ignore-signal=CHLD", HEDDLE, "run", "a.cu"), "6")


class MemoryCap(Watched):
    def capped(self, mebibytes, *command):
        return self.attempt("prlimit", f"--as={mebibytes << 20}", *command, HEDDLE_THREADS="2")

    def test_allocation_fails_and_the_program_goes_on(self):
        lines = self.capped(2048, HOST, "exhaust-memory").stdout.splitlines()
        self.assertEqual(lines, [SUM, "cudaErrorMemoryAllocation", SUM])

    def test_any_cap_gives_the_result_or_an_error(self):
        for is_warm in (False, True):
            for mebibytes in (24, 32, 48, 64, 96, 128, 192, 256, 384, 512):
                with self.subTest(is_warm=is_warm, mebibytes=mebibytes):
                    result = self.capped(mebibytes, HOST)
                    if result.stdout.strip() != SUM:
                        self.assertEqual(result.returncode, 3, result.stderr)
                        self.assertIn("heddle: ", result.stderr)
            self.assertEqual(self.output(HOST), SUM)


if __name__ == "__main__":
    unittest.main()
