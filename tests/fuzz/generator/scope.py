"""What may be used, and what may safely be done, at one point of a program."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, auto
from random import Random
from typing import NamedTuple

from .program import Block, Program, Statement
from .values import Expr, Type


class Feature(Flag):
    """Each kernel has only some, so that no feature always hides another's bugs."""

    BARRIERS = auto()
    WARPS = auto()
    POLLING = auto()
    EARLY_EXITS = auto()
    INEXACT_MATHS = auto()
    """Contraction and library functions, whose results a host compiler need not match."""


class Spread(Enum):
    """How a value varies among threads. BLOCK is a guarantee; the rest only steer the choices."""

    BLOCK = auto()
    WARP = auto()
    ROW = auto()
    AFFINE = auto()
    ANY = auto()


class Variable(NamedTuple):
    value: Expr
    spread: Spread
    is_mutable: bool = False


class Use(Enum):
    """The rule that keeps an array free of races for now."""

    READ = auto()
    """Every thread sees the same elements, and none writes."""
    VIEW = auto()
    """As READ, but threads may see different elements."""
    TABLE = auto()
    """As READ, with 2^8, 2^16 or 2^32 elements. Only its ends and its middle are of interest."""
    PRIVATE = auto()
    OWNED = auto()
    """Each thread reads and writes only what the array's layout gives it."""
    ATOMIC = auto()
    """Threads apply the array's one commutative operation."""
    LOCKED = auto()
    """Threads add to it while they hold the block's lock."""


class Team(NamedTuple):
    """The threads of a block or of the grid."""

    rank: Expr
    size: Expr


class Layout(NamedTuple):
    """Gives each thread that passes `guard` a different `position` below its team's size."""

    guard: str | None
    position: str | None
    """None if only one thread passes, which then has the whole array."""
    is_planar: bool


@dataclass(frozen=True)
class Array:
    name: str
    element: Type
    length: Expr
    use: Use
    team: Team | None = None
    share: int = 1
    """Its length is this many elements for each thread of the team."""
    layout: Layout | None = None
    operation: str = ""
    is_of_block: bool = False
    """Whether only one block sees it, so that its use can change at a barrier."""


class Jump(NamedTuple):
    text: str
    needs_agreement: bool
    """Whether all threads must take it together, lest some miss a barrier or a warp operation."""


Maker = Callable[["Scope"], Statement | None]
"""Makes one kind of statement, or nothing where that kind would not be safe."""


@dataclass
class Plan:
    """The choices that hold for a whole program."""

    program: Program
    features: Feature
    types: list[Type]
    makers: dict[Maker, float]
    block: Team
    statements_left: int = 0
    calls: list[Callable[["Scope"], str]] = field(default_factory=list)
    """Each writes a call of a helper function."""
    numbers: Iterator[int] = field(default_factory=itertools.count)


@dataclass(frozen=True)
class Scope:
    random: Random
    plan: Plan
    variables: tuple[Variable, ...] = ()
    arrays: tuple[Array, ...] = ()
    is_together: bool = False
    """Whether every thread of the block comes here, unless it exits first."""
    lanes: str | None = None
    """The mask of the lanes that come here, if it is known. It may name some that have exited."""
    jumps: tuple[Jump, ...] = ()
    exit: str | None = None
    """The statement that leaves the function, if that is allowed."""
    depth: int = 0
    repeats: int = 1
    """At most how often one thread comes here."""

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def has(self, feature: Feature) -> bool:
        return feature in self.plan.features

    def new_name(self, stem: str) -> str:
        return f"{stem}{next(self.plan.numbers)}"

    def array_for(self, *uses: Use) -> Array | None:
        found = [array for array in self.arrays if array.use in uses]
        return self.random.choice(found) if found else None

    def with_variable(self, variable: Variable) -> "Scope":
        others = (each for each in self.variables if each.value.text != variable.value.text)
        return replace(self, variables=(*others, variable))

    def with_array(self, array: Array) -> "Scope":
        others = (each for each in self.arrays if each.name != array.name)
        return replace(self, arrays=(*others, array))

    def with_jumps(self, *texts: str) -> "Scope":
        """Within a construct that these statements leave or repeat."""
        needs_agreement = self.is_together or self.lanes is not None
        outer = (jump for jump in self.jumps if jump.text not in texts)
        return replace(self, jumps=(*outer, *(Jump(text, needs_agreement) for text in texts)))

    def under(self, spread: Spread) -> "Scope":
        """Within a construct whose conditions have this spread."""
        if spread is Spread.BLOCK:
            return self
        jumps = tuple(jump for jump in self.jumps if not jump.needs_agreement)
        return replace(self, is_together=False, lanes=None, jumps=jumps)

    def block(self, most: int = 3) -> Block:
        inner = replace(self, depth=self.depth + 1)
        count = self.random.randint(1, most)
        return [inner.statement() for _ in range(count) if self.plan.statements_left > 0]

    def statement(self) -> Statement:
        self.plan.statements_left -= 1
        makers, weights = zip(*self.plan.makers.items(), strict=True)
        while True:
            made: Statement | None = self.random.choices(makers, weights)[0](self)
            if made:
                return made

    @property
    def can_nest(self) -> bool:
        return self.depth < 5 and self.plan.statements_left > 0
