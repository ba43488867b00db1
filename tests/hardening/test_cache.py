"""The cache on a disk that is full, read-only, shared or open to others."""

import os
import stat
import unittest

from processes import HOST, SUM, Watched
from workspace import HEDDLE, kernel_printing

NOBODY = 65534


class Cache(Watched):
    def entries(self):
        return sorted(self.cache.rglob("*.entry"))

    def is_cached(self):
        return self.attempt(HOST, HEDDLE_COMPILE="never").stdout.strip() == SUM

    def test_sixteen_processes_share_a_cold_one(self):
        programs = [self.start(HOST) for _ in range(16)]
        self.assertEqual([each.communicate() for each in programs], [(SUM + "\n", "")] * 16)
        self.assertEqual(len(self.entries()), 1)
        self.assertTrue(self.is_cached())

    def test_it_is_private_whatever_the_umask(self):
        self.assertEqual(self.output("sh", "-c", 'umask 0; "$0"', HOST), SUM)
        modes = [stat.S_IMODE(path.stat().st_mode) for path in (self.cache, *self.cache.rglob("*"))]
        self.assertEqual(modes, [0o700, 0o700, 0o600])

    def test_a_folder_that_others_can_write_is_neither_read_nor_written(self):
        self.succeed(HOST)
        for mode in (0o770, 0o707, 0o1777):
            self.cache.chmod(mode)
            self.assertFalse(self.is_cached())
        self.entries()[0].unlink()
        result = self.succeed(HOST)
        self.assertEqual(result.stdout.strip(), SUM)
        self.assertRegex(result.stderr, r"\A.*another user can write to it.*chmod go-w\)\n\Z")
        self.assertEqual(self.entries(), [])

    def test_an_entry_that_others_can_write_or_that_is_no_file_is_replaced(self):
        self.succeed(HOST)
        [entry] = self.entries()

        def make_link():
            entry.symlink_to(entry.rename(self.folder / "elsewhere"))

        def make_pipe():
            entry.unlink()
            os.mkfifo(entry, 0o600)

        for spoil in (lambda: entry.chmod(0o666), make_link, make_pipe):
            spoil()
            self.assertFalse(self.is_cached())
            self.assertEqual(self.output(HOST), SUM)
            self.assertTrue(self.is_cached())

    def test_what_belongs_to_another_user_is_not_trusted(self):
        self.succeed(HOST)
        for path in (self.entries()[0], self.cache):
            try:
                os.chown(path, NOBODY, -1)
            except OSError:
                self.skipTest("only root can give a file away")
            self.assertFalse(self.is_cached())
            os.chown(path, os.getuid(), -1)
            self.assertTrue(self.is_cached())


class Disks(Watched):
    def on_disk(self, options, script, *words):
        """Runs a script with the folder `disk` mounted in a namespace of its own."""
        (self.folder / "disk").mkdir(exist_ok=True)
        mount = ["unshare", "--mount", "--map-root-user", "sh", "-ec"]
        setup = f"mount -t tmpfs -o mode=700,{options} none disk"
        if self.attempt(*mount, setup).returncode != 0:
            self.skipTest("this system does not let a test mount a file system")
        return self.attempt(*mount, f"{setup}; {script}", *words, HEDDLE_CACHE="disk")

    def test_a_cache_that_is_full_or_read_only_costs_only_time(self):
        self.write("a.cu", kernel_printing("6"))
        script = """head -c 4096 /dev/zero >disk/fill || true
            "$0"; "$1" run a.cu; find disk -name '*.entry'"""
        for options in ("size=4k", "ro"):
            result = self.on_disk(options, script, HOST, HEDDLE)
            self.assertEqual(result.stdout.split(), [SUM, "6"], options)

    def test_a_cache_that_forbids_execution_is_still_used(self):
        self.write("a.cu", kernel_printing("6"))
        script = '"$0" run a.cu; HEDDLE_COMPILE=never "$0" run a.cu'
        result = self.on_disk("noexec", script, HEDDLE)
        self.assertEqual((result.stdout.split(), result.stderr), (["6", "6"], ""))

    def test_a_full_disk_is_named_and_no_output_is_left(self):
        self.write("a.cu", kernel_printing("6"))
        for command in (
            '"$0" cc a.cu -o disk/out',
            '"$0" cc -c a.cu -o disk/out',
            '"$0" cc -cubin a.cu -o disk/out',
            'TMPDIR=disk "$0" cc a.cu',
            '"$0" precompile "$1"',
        ):
            script = f"head -c 4096 /dev/zero >disk/fill; {command} || find disk -type f"
            result = self.on_disk("size=4k", script, HEDDLE, HOST)
            with self.subTest(command):
                self.assertRegex(result.stderr, "No space left on device|has only 0 bytes free")
                self.assertIn("disk/fill", result.stdout.split())
                self.assertNotIn("disk/out", result.stdout.split())


if __name__ == "__main__":
    unittest.main()
