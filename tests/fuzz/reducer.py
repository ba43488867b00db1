"""Shrinks a failing program, by changes that cannot bring in a race or undefined behaviour."""

from collections.abc import Callable

from generator.program import Block, Program


def _reduce_block(block: Block, still_fails: Callable[[], bool]) -> None:
    def try_replacing(start: int, end: int, replacement: Block) -> bool:
        before = block[:]
        block[start:end] = replacement
        if still_fails():
            return True
        block[:] = before
        return False

    if len(block) > 2 and try_replacing(0, len(block), []):
        return
    # Later statements go first, since they may be all that keeps earlier ones alive.
    for position in reversed(range(len(block))):
        statement = block[position]
        if try_replacing(position, position + 1, []):
            continue
        for inner in statement.blocks:
            _reduce_block(inner, still_fails)
        if statement.is_wrapper:
            any(
                inner and try_replacing(position, position + 1, inner) for inner in statement.blocks
            )


def reduce(program: Program, fails: Callable[[Program], bool]) -> None:
    """Changes `program` until no launch or statement can go without `fails` becoming false."""
    shapes = program.shapes
    if len(shapes) > 1:
        for shape in shapes:
            program.shapes = [shape]
            if fails(program):
                break
        else:
            program.shapes = shapes

    verdicts = {program.source(): True}

    def still_fails() -> bool:
        source = program.source()
        if source not in verdicts:
            verdicts[source] = fails(program)
        return verdicts[source]

    before = None
    while before != program.source():
        before = program.source()
        for function in (program.kernel, *(helper for _, helper in program.helpers)):
            _reduce_block(function.body, still_fails)
