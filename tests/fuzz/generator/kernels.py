"""Chooses a program's launches and features, and fills in its functions."""

from dataclasses import replace
from random import Random

from . import blocks, control, data, storage, warps
from .expressions import any_spread, any_type, condition, expression, small
from .program import Block, Declaration, Function, Program, Shape, Statement
from .scope import Array, Feature, Maker, Plan, Scope, Spread, Team, Use, Variable
from .values import (
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
    Expr,
    Type,
    literal,
    unknown,
)

LINES = (1, 2, 3, 7, 16, 31, 32, 32, 33, 48, 64, 64, 64, 65, 96, 100, 128, 128, 256, 257)
PLANES = ((16, 16), (8, 8), (32, 4), (16, 4), (16, 3), (8, 5), (4, 8), (64, 2), (2, 32), (1, 64))
TILES = (*((x, y, 1) for x, y in PLANES), (1, 1, 40), (8, 4, 2), (4, 4, 4), (16, 1, 3), (8, 2, 3))
LARGEST = ((1024, 1, 1), (1000, 1, 1), (32, 32, 1), (16, 8, 8))
LENGTHS = (4, 6, 8, 10, 12, 16, 24)
SHORT_LENGTHS = (2, 3, 4, 5, 6)


def _any_shape(random: Random) -> Shape:
    line, tile = (random.choice(LINES), 1, 1), random.choice(TILES)
    odd = (random.randint(1, 36), random.randint(1, 6), random.choice((1, 1, 2, 3)))
    block = random.choices((line, tile, odd, random.choice(LARGEST)), (45, 35, 17, 3))[0]
    return Shape(random.choice(((1, 1, 1), (2, 1, 1), (3, 1, 1), (2, 2, 1), (1, 2, 2))), block)


def _choose_shapes(random: Random) -> list[Shape]:
    if random.random() > 0.06:
        return [_any_shape(random)]
    # Past four shapes the runtime uses generic variants. Tiny blocks are the quickest to compile.
    tiny = [Shape((2, 1, 1), block) for block in ((1, 1, 1), (2, 1, 1), (1, 2, 1), (1, 1, 2))]
    return tiny + [_any_shape(random) for _ in range(3)]


def _choose_features(random: Random) -> Feature:
    odds = {Feature.EARLY_EXITS: 0.4}
    if random.random() < 0.7:
        odds |= {
            Feature.BARRIERS: 0.7,
            Feature.WARPS: 0.45,
            Feature.POLLING: 0.15,
            Feature.INEXACT_MATHS: 0.3,
        }
    features = Feature(0)
    for feature, probability in odds.items():
        if random.random() < probability:
            features |= feature
    return features | Feature.BARRIERS if Feature.POLLING in features else features


def _choose_types(random: Random) -> list[Type]:
    odds = {
        (I8, U8): 0.4,
        (I16, U16): 0.4,
        (I64, U64): 0.5,
        (I128, U128): 0.05,
        (F32, F32): 0.4,
        (F64,): 0.25,
    }
    chosen = [
        type
        for types, probability in odds.items()
        if random.random() < probability
        for type in types
    ]
    return [I32, I32, U32, U32, *chosen]


def _choose_makers(random: Random, features: Feature) -> dict[Maker, float]:
    makers = data.MAKERS | control.MAKERS
    if Feature.BARRIERS in features:
        makers |= blocks.MAKERS
    if Feature.WARPS in features:
        makers |= warps.MAKERS
    return {maker: weight * random.choice((0.1, 1, 1, 2)) for maker, weight in makers.items()}


def _fill(scope: Scope, statements: int) -> Block:
    scope.plan.statements_left = statements
    body: Block = []
    while scope.plan.statements_left > 0:
        body.append(scope.statement())
    return body


def _last_look(scope: Scope) -> Block:
    """Observes most variables, which keeps them alive to the end."""
    values = [each.value.text for each in scope.variables if each.is_mutable]
    for array in scope.arrays:
        if array.use is Use.PRIVATE:
            values.append(f"{array.name}[{small(scope, any_spread(scope), array.length.low)}]")
    return [Statement(data.observed(value)) for value in values if scope.chance(0.8)]


def _add_helpers(outer: Scope) -> None:
    """Functions of one signature, which may call themselves and be called through a pointer."""
    plan, random = outer.plan, outer.random
    type, element = any_type(outer), storage.element_type(outer)
    bundle = f"Bundle<{element.name}, 2>"
    parameters = f"int depth, int offset, {type.name} given, {bundle} bundle, u32* cells"

    def call(scope: Scope, callee: str, depth: Expr | str) -> str:
        given, seed = (expression(scope, each, any_spread(scope), 1) for each in (type, U32))
        return f"{callee}({depth}, offset, {given}, {bundle}::from({seed}), cells)"

    names = [outer.new_name("helper") for _ in range(random.randint(1, 2))]
    for name in names:
        helper = Function(name, "return hash;")
        scope = Scope(
            random,
            plan,
            variables=(Variable(unknown("given", type), Spread.ANY, True),),
            arrays=(
                Array("bundle.items", element, literal(2), Use.PRIVATE),
                Array("cells", U32, literal(4), Use.PRIVATE),
            ),
            exit=helper.ending,
            repeats=8,
        )
        scope = storage.add_variables(storage.add_position(scope, helper)[0], helper, 2)
        helper.body = _fill(scope, random.randint(1, 4))
        if scope.chance(0.4):
            helper.body.append(
                Statement(f"if (depth > 0) {data.observed(call(scope, name, 'depth - 1'))}")
            )
        helper.body += _last_look(scope)
        plan.program.helpers.append((f"__device__ u32 {name}({parameters})", helper))

    def call_any(scope: Scope) -> str:
        callee = random.choice(names)
        if len(names) > 1 and scope.chance(0.3):
            callee = f"({condition(scope, any_spread(scope))} ? {names[0]} : {names[1]})"
        return call(scope, callee, small(scope, any_spread(scope), 4))

    plan.calls.append(call_any)


def _kernel_scope(scope: Scope) -> Scope:
    kernel = scope.plan.program.kernel
    storage.add_parameter(scope, "u32*", "hashes", "launch.output<u32>(total, 0)")
    scope, grid = storage.add_position(storage.add_arguments(scope), kernel)
    scope = storage.add_global_arrays(scope, grid)
    if scope.has(Feature.BARRIERS):
        scope = storage.add_block_arrays(scope, kernel)
    scope = storage.add_variables(scope, kernel, scope.random.randint(2, 6))
    for _ in range(scope.random.choice((0, 0, 0, 1, 1, 2))):
        scope = storage.add_local_array(scope, kernel)
    if scope.plan.calls:
        kernel.locals.append(Declaration("cells", "u32 cells[4] = {1, 2, 3, hash};"))
        scope = scope.with_array(Array("cells", U32, literal(4), Use.PRIVATE))
    if scope.has(Feature.WARPS):
        rank, size = scope.plan.block
        kernel.locals += [
            Declaration("mailbox", f"__shared__ u32 mailbox[{size.high}];"),
            Declaration(
                "lanes", f"const u32 lanes = ~0U >> (32 - lesser(32, {size} - int({rank} & ~31U)));"
            ),
        ]
        scope = replace(scope, lanes=warps.ALL_LANES if scope.chance(0.6) else "lanes")
    if scope.has(Feature.EARLY_EXITS):
        scope = replace(scope, exit=f"{kernel.ending} return;")
    return replace(scope, is_together=True)


def generate(seed: int, *, is_short: bool = False) -> Program:
    random = Random(seed)
    shapes, features = _choose_shapes(random), _choose_features(random)
    kernel = Function("kernel", "hashes[id] = hash;")
    program = Program(seed, shapes, features in Feature.EARLY_EXITS, kernel)
    size = storage.ranging("threads", I32, (shape.threads for shape in shapes))
    block = Team(Expr("rank", random.choice((I32, U32)), 0, size.high - 1), size)
    plan = Plan(program, features, _choose_types(random), _choose_makers(random, features), block)

    scope = Scope(random, plan)
    if scope.chance(0.15):
        _add_helpers(scope)
    scope = _kernel_scope(scope)
    kernel.body = _fill(scope, random.choice(SHORT_LENGTHS if is_short else LENGTHS))
    if scope.has(Feature.BARRIERS | Feature.EARLY_EXITS) and scope.chance(0.4):
        plan.statements_left = 4
        kernel.body.append(blocks.survivors(scope))
    kernel.body += _last_look(scope)
    return program
