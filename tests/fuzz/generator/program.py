"""A generated program, as a tree that the reducer can prune, and its text."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

Block = list["Statement"]


class Statement:
    """Lines of text and nested blocks. The lines bring their own braces."""

    def __init__(self, *parts: str | Block, is_wrapper: bool = False) -> None:
        self.parts = parts
        self.is_wrapper = is_wrapper
        """Whether any of its blocks could safely take its place."""

    @property
    def blocks(self) -> list[Block]:
        return [part for part in self.parts if not isinstance(part, str)]

    def lines(self) -> Iterator[str]:
        for part in self.parts:
            yield from [part] if isinstance(part, str) else indented(part)


def indented(block: Block) -> Iterator[str]:
    return (f"  {line}" for statement in block for line in statement.lines())


@dataclass(frozen=True)
class Declaration:
    """Left out of the program unless something after it uses its name."""

    name: str
    text: str


@dataclass(frozen=True)
class Parameter(Declaration):
    argument: str
    """The host's expression for it, which may use `launch`, `blocks`, `threads` and `total`."""


D = TypeVar("D", bound=Declaration)


def needed(declarations: Sequence[D], user: str) -> list[D]:
    names = set(re.findall(r"\w+", user))
    found: list[D] = []
    for declaration in reversed(declarations):
        if declaration.name in names:
            found.insert(0, declaration)
            names.update(re.findall(r"\w+", declaration.text))
    return found


@dataclass
class Function:
    name: str
    ending: str
    """The statement that hands over `hash`, the digest of all that a thread has seen."""
    locals: list[Declaration] = field(default_factory=list)
    body: Block = field(default_factory=list)

    def definition(self) -> str:
        statements = "\n".join([*indented(self.body), f"  {self.ending}"])
        declarations = "".join(f"  {each.text}\n" for each in needed(self.locals, statements))
        return f"{{\n{declarations}{statements}\n}}"


class Shape(NamedTuple):
    grid: tuple[int, int, int]
    block: tuple[int, int, int]

    @property
    def blocks(self) -> int:
        return math.prod(self.grid)

    @property
    def threads(self) -> int:
        return math.prod(self.block)

    def __str__(self) -> str:
        return "{{{{{}, {}, {}}}, {{{}, {}, {}}}}}".format(*self.grid, *self.block)


@dataclass
class Program:
    seed: int
    shapes: list[Shape]
    runs_on_host: bool
    """Whether it is also plain C++ with the same results, when threads run one after another."""
    kernel: Function
    parameters: list[Parameter] = field(default_factory=list)
    constants: list[Declaration] = field(default_factory=list)
    helpers: list[tuple[str, Function]] = field(default_factory=list)
    """Each with its signature."""
    shared_bytes: str = "0"

    @property
    def is_compact(self) -> bool:
        """Whether its buffers are small enough for the code that `heddle explain` makes."""
        return not any(str(1 << 32) in each.argument for each in self.parameters)

    def source(self, *, with_device_code: bool = True) -> str:
        """What follows harness.h in a source file."""
        kernel = self.kernel.definition()
        parameters = needed(self.parameters, kernel)
        helpers = [
            Declaration(helper.name, f"{signature} {helper.definition()}\n")
            for signature, helper in self.helpers
        ]
        declarations = needed(self.constants + helpers, kernel)
        if not with_device_code:
            declarations = [each for each in declarations if each in self.constants]
            kernel = "{}"
        return "\n".join(
            [
                f"namespace seed_{self.seed} {{\n",
                *(each.text for each in declarations),
                f"__global__ void kernel({', '.join(each.text for each in parameters)}) {kernel}\n",
                "void run(Launch& launch, int blocks, int threads, int total) {",
                *(f"  auto {each.name} = {each.argument};" for each in parameters),
                f"  FUZZ_LAUNCH(kernel, launch, {self.shared_bytes})"
                f"({', '.join(each.name for each in parameters)});",
                "}\n",
                f"const Shape shapes[] = {{{', '.join(map(str, self.shapes))}}};",
                f"const Case registered({self.seed}, run, shapes);\n",
                "}\n",
            ]
        )
