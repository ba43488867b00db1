"""The two files that `make package` writes."""

import shutil
import unittest

from installed import BUILD, Installed


class Packages(Installed):
    def pack(self, generator, pattern):
        folders = ["-B", "packing", "-D", f"CPACK_OUTPUT_FILE_PREFIX={self.folder}/package"]
        self.succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, *folders)
        [package] = (self.folder / "package").glob(pattern)
        (self.folder / "unpacked").mkdir()
        return package

    def test_the_archive_unpacks_to_one_folder(self):
        self.succeed("tar", "-xf", self.pack("TGZ", "*.tar.gz"), "-C", "unpacked")
        [root] = (self.folder / "unpacked").iterdir()
        self.check_tree(root)

    @unittest.skipUnless(shutil.which("dpkg-deb"), "this is not a Debian system")
    def test_the_debian_package(self):
        package = self.pack("DEB", "*.deb")
        self.assertIn("clang-22", self.output("dpkg-deb", "--field", package, "Depends"))
        self.succeed("dpkg-deb", "--extract", package, "unpacked")
        self.check_tree(self.folder / "unpacked/usr")


if __name__ == "__main__":
    unittest.main()
