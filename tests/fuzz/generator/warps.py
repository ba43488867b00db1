"""Warp operations, and the constructs that keep their masks right under divergence."""

from dataclasses import replace

from .control import repeated
from .data import kept, observed
from .expressions import any_spread, condition, expression, small
from .program import Statement
from .scope import Feature, Maker, Scope, Spread, Variable
from .values import F32, F64, I32, I64, U32, U64, Expr, literal, unknown

ALL_LANES = "~0U"

_SOURCE_LANES = {
    "": "(lane & -{width}) | (pick & ({width} - 1))",
    "_up": "lane % {width} >= pick ? lane - pick : lane",
    "_down": "lane % {width} + pick < {width} ? lane + pick : lane",
    "_xor": "(lane ^ pick) <= (lane | ({width} - 1)) ? lane ^ pick : lane",
}


def _has_every_lane(scope: Scope) -> bool:
    whole_warps = all(shape.threads % 32 == 0 for shape in scope.plan.program.shapes)
    return whole_warps and scope.lanes == ALL_LANES and not scope.has(Feature.EARLY_EXITS)


def shuffle(scope: Scope) -> Statement | None:
    if not scope.lanes:
        return None
    random = scope.random
    kind = random.choice(list(_SOURCE_LANES))
    width = random.choice((32, 32, 32, 16, 8, 4, 2, 1))
    value = expression(scope, random.choice((I32, U32, U32, F32, F64, I64, U64)), any_spread(scope))
    pick = literal(random.choice((0, 1, 2, 4, 16, random.randrange(32))))
    if scope.chance(0.5):
        pick = small(scope, Spread.BLOCK if kind else any_spread(scope), 32)
    call = f"__shfl{kind}_sync({scope.lanes}, {value}, {pick}, {width})"
    if _has_every_lane(scope):
        return Statement(kept(scope, unknown(call, value.type)))
    # What comes from a lane that takes no part is unspecified.
    source = _SOURCE_LANES[kind].format(width=width)
    use = kept(scope, unknown("got", value.type))
    return Statement(
        f"{{ const int pick = {pick}; const auto got = {call};",
        f"  if (__ballot_sync({scope.lanes}, 1) >> ({source}) & 1) {use} }}",
    )


def vote(scope: Scope) -> Statement | None:
    if not scope.lanes:
        return None
    if scope.chance(0.15):
        name = scope.random.choice(("match_any", "reduce_add", "reduce_min", "reduce_xor"))
        call = f"__{name}_sync({scope.lanes}, {expression(scope, U32, any_spread(scope))})"
    else:
        form = scope.random.choice(
            (
                "__ballot_sync({})",
                "__ballot_sync({})",
                "u32(!__any_sync({}))",
                "u32(!__all_sync({}))",
            )
        )
        call = form.format(f"{scope.lanes}, {condition(scope, any_spread(scope))}")
    return Statement(kept(scope, unknown(call, U32), Spread.WARP))


def exchange_through_memory(scope: Scope) -> Statement | None:
    if not scope.lanes:
        return None
    rank, meet = scope.plan.block.rank, f"__syncwarp({scope.lanes});"
    return Statement(
        f"{{ const int pick = {small(scope, any_spread(scope), 32)};",
        f"  const u32 present = __ballot_sync({scope.lanes}, 1);",
        f"  mailbox[{rank}] = {expression(scope, U32, Spread.ANY)}; {meet}",
        f"  if (present >> pick & 1) {observed(f'mailbox[{rank} - lane + pick]')}",
        f"  {meet} }}",
    )


def _among(scope: Scope, lanes: str | None) -> Scope:
    return replace(scope.under(Spread.ANY), lanes=lanes, exit=None)


def _cooperating_block(scope: Scope) -> list[Statement]:
    operation = scope.random.choice((shuffle, shuffle, vote))(scope)
    body = [*scope.block(2), *([operation] if operation else [])]
    scope.random.shuffle(body)
    return body


def masked_branch(scope: Scope) -> Statement | None:
    if not scope.lanes or not scope.can_nest:
        return None
    if scope.chance(0.3):
        rank = scope.plan.block.rank
        test = scope.random.choice((f"{rank} < 32", f"{rank} >= 64", f"{rank} / 32 % 2 == 0"))
        return Statement(f"if ({test}) {{", _cooperating_block(_among(scope, scope.lanes)), "}")
    lanes = scope.new_name("lanes")
    return Statement(
        f"{{ const bool enters = {condition(scope, any_spread(scope))};",
        f"  const u32 {lanes} = __ballot_sync({scope.lanes}, enters);",
        "if (enters) {",
        _cooperating_block(_among(scope, lanes)),
        "} else {",
        _among(scope, f"({scope.lanes} & ~{lanes})").block(2) if scope.chance(0.3) else [],
        "} }",
    )


def masked_loop(scope: Scope) -> Statement | None:
    if not scope.lanes or not (found := repeated(scope)):
        return None
    inner, most = found
    lanes, counter = scope.new_name("lanes"), Expr(scope.new_name("k"), I32, 0, most)
    inner = _among(inner, lanes).with_variable(Variable(counter, Spread.BLOCK))
    return Statement(
        f"{{ u32 {lanes} = {scope.lanes}; for (int {counter} = 0;; ++{counter}) {{",
        f"  const bool stays = {counter} < {small(scope, any_spread(scope), most + 1)};",
        f"  {lanes} = __ballot_sync({lanes}, stays);",
        "  if (!stays) break;",
        _cooperating_block(inner),
        "} }",
    )


def tiles(scope: Scope) -> Statement | None:
    """Parts of a warp run the same operations, each with its own mask."""
    if not scope.lanes or not scope.can_nest:
        return None
    lanes, size = scope.new_name("lanes"), scope.random.choice((4, 8, 16))
    mask = f"{scope.lanes} & {(1 << size) - 1:#x}U << (lane & -{size})"
    return Statement(
        f"{{ const u32 {lanes} = {mask};", _cooperating_block(_among(scope, lanes)), "}"
    )


MAKERS: dict[Maker, float] = {
    shuffle: 8,
    vote: 5,
    exchange_through_memory: 1.5,
    masked_branch: 4,
    masked_loop: 1.5,
    tiles: 1,
}
