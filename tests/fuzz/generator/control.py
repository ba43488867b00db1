"""Branches, loops and jumps. Every loop has a counter that nothing else changes."""

from dataclasses import replace

from .data import kept
from .expressions import any_spread, condition, small
from .program import Block, Statement
from .scope import Maker, Scope, Spread, Variable
from .values import I16, I32, I64, U8, U32, U64, Expr

MOST_REPEATS = 64


def _spread_of_construct(scope: Scope) -> Spread:
    """Barriers and warp operations can nest only in uniform constructs, so those are favoured."""
    could_cooperate = scope.is_together or scope.lanes
    return Spread.BLOCK if could_cooperate and scope.chance(0.3) else any_spread(scope)


def repeated(scope: Scope) -> tuple[Scope, int] | None:
    """The scope within a new loop, and how often that may go round."""
    most = min(MOST_REPEATS // scope.repeats, scope.random.choice((3, 4, 6, 9)))
    return (
        (replace(scope, repeats=scope.repeats * most), most)
        if most > 1 and scope.can_nest
        else None
    )


def branch(scope: Scope) -> Statement | None:
    if not scope.can_nest:
        return None
    spread = _spread_of_construct(scope)
    inner = scope.under(spread)
    parts: list[str | Block] = [f"if ({condition(scope, spread)}) {{", inner.block()]
    if scope.chance(0.2):
        parts += [f"}} else if ({condition(scope, spread)}) {{", inner.block(2)]
    if scope.chance(0.45):
        parts += ["} else {", inner.block()]
    return Statement(*parts, "}", is_wrapper=True)


def range_check(scope: Scope) -> Statement | None:
    """Its body may do what would overflow, or be out of bounds, in the lanes that are off."""
    value, spread, is_mutable = scope.random.choice(scope.variables)
    if is_mutable or not value.type.is_integer or not scope.can_nest:
        return None
    if not 0 <= value.low < value.high < 1 << 15:
        return None
    bound = scope.random.randint(value.low + 1, min(value.high, value.low + 70))
    test, narrowed = scope.random.choice(
        (("<", replace(value, high=bound - 1)), (">=", replace(value, low=bound)))
    )
    body = scope.under(spread).with_variable(Variable(narrowed, spread)).block()
    return Statement(f"if ({value} {test} {bound}) {{", body, "}")


def switch(scope: Scope) -> Statement | None:
    if not scope.can_nest:
        return None
    spread = _spread_of_construct(scope)
    inner = scope.under(spread).with_jumps("break;")
    parts: list[str | Block] = [f"switch ({small(scope, spread, 6)}) {{"]
    labels = ["default", *(f"case {number}" for number in range(6))]
    for label in scope.random.sample(labels, scope.random.randint(2, 4)):
        parts += [f"{label}: {{", inner.block(2), "} break;" if scope.chance(0.7) else "}"]
    return Statement(*parts, "}")


def loop(scope: Scope) -> Statement | None:
    if not (found := repeated(scope)):
        return None
    inner, most = found
    spread = _spread_of_construct(scope)
    type = scope.random.choice((I32, I32, I32, U32, I64, U64, U8, I16))
    counter = Expr(scope.new_name("k"), type, 0, most + 1)
    limit = small(scope, spread, most + 1) if scope.chance(0.8) else most
    inner = inner.under(spread).with_jumps("break;", "continue;")
    # Threads that are in the same iteration agree on the counter, unless it starts at the limit.
    counts_down = scope.chance(0.15)
    inner = inner.with_variable(Variable(counter, spread if counts_down else Spread.BLOCK))
    also = f" && {condition(inner, spread)}" if scope.chance(0.2) else ""
    body = inner.block(4)
    if counts_down:
        head, tail = (
            f"for ({type.name} {counter} = {limit}; {counter} > 0{also}; --{counter}) {{",
            "}",
        )
        return Statement(head, body, tail)
    head, tail = scope.random.choice(
        (
            (f"for (; {counter} < {limit}{also}; ++{counter}) {{", "}"),
            (f"for (; {counter} < {limit}{also}; ++{counter}) {{", "}"),
            (f"while ({counter}++ < {limit}{also}) {{", "}"),
            ("do {", f"}} while (++{counter} < {limit}{also});"),
        )
    )
    after = [Statement(kept(scope, counter))] if scope.chance(0.5) else []
    return Statement(f"{{ {type.name} {counter} = 0; {head}", body, tail, after, "}")


def strided_loop(scope: Scope) -> Statement | None:
    """Each thread starts at its own rank, as in a grid-stride loop."""
    if not (found := repeated(scope)):
        return None
    inner, most = found
    rank, size = scope.plan.block
    counter = Expr(scope.new_name("k"), rank.type, 0, size.high * most)
    inner = inner.under(Spread.AFFINE).with_jumps("break;", "continue;")
    body = inner.with_variable(Variable(counter, Spread.AFFINE)).block()
    limit = f"{size} * {most - 1} + offset % {size}"
    return Statement(
        f"for ({rank.type.name} {counter} = {rank}; {counter} < {limit}; {counter} += {size}) {{",
        body,
        "}",
    )


def _leaving(scope: Scope, spread: Spread, text: str) -> Statement:
    before = scope.under(spread).block(2) if scope.chance(0.5) else []
    return Statement(f"if ({condition(scope, spread)}) {{", before, f"  {text}", "}")


def jump(scope: Scope) -> Statement | None:
    if not scope.jumps:
        return None
    text, needs_agreement = scope.random.choice(scope.jumps)
    return _leaving(scope, Spread.BLOCK if needs_agreement else any_spread(scope), text)


def early_exit(scope: Scope) -> Statement | None:
    return _leaving(scope, any_spread(scope), scope.exit) if scope.exit else None


def labelled_block(scope: Scope) -> Statement | None:
    """Gives the loops within it an exit of several levels."""
    if not scope.can_nest:
        return None
    label = scope.new_name("after")
    inner = scope.under(_spread_of_construct(scope)).with_jumps(f"goto {label};")
    body = [loop(inner) or inner.statement(), *inner.block(2)]
    return Statement("{", body, f"}} {label}:;")


def irreducible_loop(scope: Scope) -> Statement | None:
    """Blocks that jump to one another while fuel lasts."""
    if not (found := repeated(scope)):
        return None
    inner, most = found
    spread = _spread_of_construct(scope)
    inner = inner.under(spread)
    fuel = scope.new_name("fuel")
    labels = [scope.new_name("entry") for _ in range(scope.random.randint(2, 3))]
    parts: list[str | Block] = [
        f"{{ int {fuel} = {most}; if ({condition(scope, spread)}) goto {labels[1]};"
    ]
    for label in labels:
        target = labels[0] if label == labels[-1] else scope.random.choice(labels)
        again = f"if ({condition(inner, spread)} && --{fuel} > 0) goto {target};"
        parts += [f"{label}: {{", inner.block(2), f"}} {again}"]
    return Statement(*parts, "}")


MAKERS: dict[Maker, float] = {
    branch: 8,
    range_check: 5,
    switch: 1.5,
    loop: 6,
    strided_loop: 1,
    jump: 10,
    early_exit: 2,
    labelled_block: 1,
    irreducible_loop: 1,
}
