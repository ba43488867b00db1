"""Statements in which the threads of a block work together: barriers, locks and flags."""

from dataclasses import replace

from .data import ATOMIC_OPERATIONS, atomic_on, kept, observed, store_to
from .expressions import any_layout, any_spread, condition, expression, load_from, place, small
from .program import Statement
from .scope import Array, Feature, Maker, Scope, Spread, Use
from .values import I32, U32, U64, Expr

BARRIER = "__syncthreads();"


def barrier(scope: Scope) -> Statement | None:
    if not scope.is_together:
        return None
    if scope.chance(0.7):
        return Statement(BARRIER)
    name = scope.random.choice(("count", "and", "or"))
    vote = f"__syncthreads_{name}({condition(scope, any_spread(scope))})"
    value = Expr(vote, I32, 0, 1024) if name == "count" else Expr(f"int({vote} != 0)", I32, 0, 1)
    return Statement(kept(scope, value, Spread.BLOCK))


def _locked_update(scope: Scope, array: Array) -> Statement:
    target = place(scope, array, any_spread(scope))
    value = expression(scope, array.element, Spread.ANY)
    update = target.guarding(f"{target.text} ^= {value};")
    release = f"__threadfence_block(); {update} __threadfence_block(); atomicExch(&lock, 0);"
    return Statement(
        scope.random.choice(
            (
                f"{{ while (atomicCAS(&lock, 0, 1) != 0) {{}} {release} }}",
                f"{{ while (atomicExch(&lock, 1) != 0) {{}} {release} }}",
                "for (bool done = false; !done;) "
                f"if (atomicCAS(&lock, 0, 1) == 0) {{ {release} done = true; }}",
            )
        )
    )


def locked_update(scope: Scope) -> Statement | None:
    array = scope.array_for(Use.LOCKED)
    return _locked_update(scope, array) if array and scope.repeats <= 8 else None


def phase(scope: Scope) -> Statement | None:
    """Between two barriers, threads may change an array that otherwise they only read."""
    arrays = [each for each in scope.arrays if each.is_of_block and each.use is Use.READ]
    if not arrays or not scope.is_together:
        return None
    array = scope.random.choice(arrays)
    inner = replace(scope, jumps=())
    if (
        array.element.is_integer
        and scope.has(Feature.POLLING)
        and scope.repeats <= 8
        and scope.chance(0.5)
    ):
        changing, update = replace(array, use=Use.LOCKED), _locked_update
        inner = replace(inner, lanes=None)
    elif array.element in (I32, U32, U64) and scope.chance(0.4):
        operation = scope.random.choice(ATOMIC_OPERATIONS)
        changing, update = replace(array, use=Use.ATOMIC, operation=operation), atomic_on
    else:
        layout = any_layout(scope, scope.plan.block)
        changing, update = replace(array, use=Use.OWNED, layout=layout), store_to
    inner = inner.with_array(changing)
    body = [update(inner, changing), *(inner.block() if scope.chance(0.5) else [])]
    scope.random.shuffle(body)
    spread = scope.random.choice((Spread.BLOCK, Spread.ANY, Spread.ANY))
    after = Statement(kept(scope, load_from(scope, array, spread), spread))
    return Statement(f"{{ {BARRIER}", body, f"  {BARRIER}", [after], "}")


def flag_wait(scope: Scope) -> Statement | None:
    """Threads wait for one that publishes a value, or each for the one before it in a chain."""
    if not scope.is_together or not scope.has(Feature.POLLING) or scope.repeats > 8:
        return None
    if scope.has(Feature.EARLY_EXITS):
        return None
    rank, size = scope.plan.block
    read, write = scope.random.choice(
        (
            ("*(volatile int*)&flag", "*(volatile int*)&flag = {};"),
            ("atomicAdd(&flag, 0)", "atomicExch(&flag, {});"),
        )
    )
    publish = (
        f"message = message * 3 + {expression(scope, U32, Spread.ANY)}; __threadfence_block();"
    )
    receive = f"__threadfence_block(); {observed('message')}"
    if scope.chance(0.4):
        turn = scope.random.choice((f"int({rank})", f"int({size} - 1 - {rank})"))
        chain = f"while ({read} != {turn}) {{}} {receive} {publish} {write.format(f'{turn} + 1')}"
        exchange = f"if ({turn} < 40) {{ {chain} }}"
    else:
        is_sender = f"{rank} == {small(scope, Spread.BLOCK, 1024)} % {size}"
        exchange = (
            f"if (!({is_sender})) {{ if ({condition(scope, any_spread(scope))}) "
            f"{{ while ({read} == 0) {{}} {receive} }} }} else {{ {publish} {write.format(1)} }}"
        )
    return Statement(f"if ({rank} == 0) flag = message = 0;", BARRIER, exchange, BARRIER)


def survivors(scope: Scope) -> Statement:
    """A branch with barriers. It must come last, so that the threads which skip it just exit."""
    test = condition(scope, scope.random.choice((Spread.AFFINE, Spread.ANY, Spread.WARP)))
    body = [*scope.block(2), phase(scope) or Statement(BARRIER), *scope.block(2)]
    return Statement(f"if ({test}) {{", body, "}", is_wrapper=True)


MAKERS: dict[Maker, float] = {barrier: 7, phase: 8, locked_update: 10, flag_wait: 8}
