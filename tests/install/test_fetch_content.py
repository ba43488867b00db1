"""A project that fetches the last commit of this checkout, and builds all of Heddle."""

import unittest

from installed import SOURCE, Installed


class FetchContent(Installed):
    @unittest.skipUnless((SOURCE / ".git").exists(), "the sources are not in a git checkout")
    def test_from_a_local_url(self):
        commit = self.output("git", "-C", SOURCE, "rev-parse", "HEAD")
        self.check_project(
            f"""include(FetchContent)
            FetchContent_Declare(Heddle GIT_REPOSITORY "{SOURCE.as_uri()}" GIT_TAG {commit})
            FetchContent_MakeAvailable(Heddle)"""
        )


if __name__ == "__main__":
    unittest.main()
