"""What each release made still works, and the library exports just what is listed."""

import lzma
import shutil
import unittest
from pathlib import Path

from workspace import HEDDLE, Workspace

HERE = Path(__file__).resolve().parent
RELEASES = sorted(HERE.glob("[0-9]*"))
LIBRARIES = HEDDLE.parents[1] / "lib"


class Releases(Workspace):
    def exports(self, library):
        return set(self.output("nm", "--dynamic", "--defined-only", "-j", library).split())

    def test_objects_link_and_run_and_read_their_files(self):
        self.assertTrue(RELEASES)
        for release in RELEASES:
            shutil.copytree(release, self.folder, dirs_exist_ok=True)
            packed = (release / "program.o.xz").read_bytes()
            (self.folder / "program.o").write_bytes(lzma.decompress(packed))
            self.cc("program.o", "-o", "program")
            for device in ("cpu", "reference"):
                output = self.succeed("./program", HEDDLE_DEVICE=device).stdout
                self.assertEqual(output, (release / "output.txt").read_text(), release.name)

    def test_the_library_has_its_soname_and_the_listed_symbols(self):
        library = LIBRARIES / "libheddle.so"
        self.assertIn("soname: [libheddle.so.0]", self.output("readelf", "--dynamic", library))
        listed = {name for file in HERE.rglob("symbols.txt") for name in file.read_text().split()}
        self.assertEqual(listed - self.exports(library), set(), "programs need these")
        self.assertEqual(self.exports(library) - listed, set(), "list these, or hide them")

    def test_a_module_exports_one_symbol(self):
        self.assertEqual(self.exports(LIBRARIES / "heddle/fourier.so"), {"heddle_module"})


if __name__ == "__main__":
    unittest.main()
