"""Small native programs for the tests in this folder."""

import textwrap

from workspace import HEDDLE, Workspace

BUILD = HEDDLE.parent.parent
SUITES = [BUILD / f"tests/native/native_{name}.test" for name in ("loops", "memory", "algorithms")]


class Native(Workspace):
    def program(self, body, before="", name="a.cpp"):
        """Writes a program with `body` in its main function. `out` views four ints."""
        self.text = (
            "#include <heddle/heddle.h>\n#include <cstdio>\n"
            + textwrap.dedent(before)
            + "\nint main() {\nheddle::Buffer<int> buffer(4);\n"
            + "[[maybe_unused]] auto out = buffer.view();\n"
            + textwrap.dedent(body)
            + "\n}\n"
        )
        (self.folder / name).write_text(self.text)

    def line_of(self, words):
        return self.text.count("\n", 0, self.text.index(words)) + 1

    def at(self, words):
        """A pattern for the place of `words` in the last program."""
        return rf"a\.cpp:{self.line_of(words)}\b"
