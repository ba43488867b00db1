"""The man page and the completions know every command, option and variable."""

import re
import shutil
import unittest
from pathlib import Path

from workspace import HEDDLE, Workspace

SHARE = HEDDLE.parents[1] / "share"
DOCS = Path(__file__).resolve().parents[2] / "docs"


class Manual(Workspace):
    def commands(self):
        listing = self.output(HEDDLE, "--help").lower().partition("subcommands:")[2]
        return re.findall(r"^  (\w+) ", listing, re.MULTILINE)

    def test_the_man_page(self):
        page = (SHARE / "man/man1/heddle.1").read_text().replace("\\-", "-")
        self.assertIn("precompile", self.commands())
        for command in self.commands():
            self.assertIn(f"\n.B {command}\n", page)
            if command != "cc":
                for option in re.findall(r"--\w+", self.output(HEDDLE, command, "--help")):
                    self.assertIn(option, page)
        for variable in re.findall(r"`(HEDDLE_\w+)`", (DOCS / "runtime.md").read_text()):
            self.assertIn(variable, page)

    def check_completion(self, complete):
        self.assertLessEqual(set(self.commands()), set(complete("")))
        self.assertIn("--sarif", complete("check", "--s"))
        self.assertIn("-arch", complete("run", "-ar"))
        self.assertIn("avx2", complete("explain", "--target", "a"))

    def test_bash(self):
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _heddle
            printf '%s\n' "${COMPREPLY[@]}" """
        file = SHARE / "bash-completion/completions/heddle"
        self.check_completion(
            lambda *words: self.output("bash", "-c", script, file, HEDDLE, *words).split()
        )

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh(self):
        script = """compadd() { shift; print -l -- "$@" }
            file=$1; shift; words=("$@"); CURRENT=$#; PREFIX=$words[-1]; source $file"""
        file = SHARE / "zsh/site-functions/_heddle"
        self.check_completion(
            lambda *words: self.output("zsh", "-fc", script, "zsh", file, HEDDLE, *words).split()
        )


if __name__ == "__main__":
    unittest.main()
