"""Declares a function's variables and arrays. Each function gives the scope that has them."""

from collections.abc import Iterable
from dataclasses import replace

from .data import ATOMIC_OPERATIONS
from .expressions import any_layout, any_spread, any_type, constant, expression, number
from .program import Declaration, Function, Parameter
from .scope import Array, Feature, Scope, Spread, Team, Use, Variable
from .values import (
    BOOL,
    F32,
    F64,
    I32,
    I64,
    RECORDS,
    U8,
    U32,
    U64,
    Expr,
    Type,
    arithmetic,
    cast,
    literal,
)

MOST_SHARED_BYTES = 16384
PASSES = 4
"""As in harness.h."""


def ranging(text: str, type: Type, values: Iterable[int]) -> Expr:
    ordered = sorted(values)
    return Expr(text, type, ordered[0], ordered[-1])


def _define(function: Function, value: Expr, text: str) -> Expr:
    function.locals.append(Declaration(value.text, f"const {value.type.name} {value} = {text};"))
    return value


def add_position(scope: Scope, function: Function) -> tuple[Scope, Team]:
    """The thread's place in its block and grid. Also gives the grid's team."""
    shapes = scope.plan.program.shapes
    rank, size = scope.plan.block
    found: list[Variable] = []
    for axis, (letter, spread) in enumerate(
        zip("xyz", (Spread.AFFINE, Spread.ROW, Spread.ROW), strict=True)
    ):
        extent = ranging(f"blockDim.{letter}", U32, (shape.block[axis] for shape in shapes))
        if extent.high > 1 or letter != "z":
            found.append(Variable(Expr(f"threadIdx.{letter}", U32, 0, extent.high - 1), spread))
        if extent.high > 1:
            found.append(Variable(extent, Spread.BLOCK))

    is_line = all(shape.threads == shape.block[0] for shape in shapes)
    _define(function, size, "blockDim.x" if is_line else "blockDim.x * blockDim.y * blockDim.z")
    _define(
        function,
        rank,
        "threadIdx.x"
        if is_line
        else "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x",
    )
    block = Expr("block", I32, 0, max(shape.blocks for shape in shapes) - 1)
    _define(function, block, "(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x")
    total = ranging("total", I32, (shape.blocks * shape.threads for shape in shapes))
    _define(function, total, f"gridDim.x * gridDim.y * gridDim.z * {size}")
    x, y, z = (f"(blockIdx.{each} * blockDim.{each} + threadIdx.{each})" for each in "xyz")
    as_image = f"({z} * gridDim.y * blockDim.y + {y}) * gridDim.x * blockDim.x + {x}"
    id = Expr("id", scope.random.choice((I32, I32, U32, U32, I64, U64)), 0, total.high - 1)
    _define(
        function, id, as_image if scope.chance(0.4) else f"{cast(block, id.type)} * {size} + {rank}"
    )
    warp = _define(function, Expr("warp", I32, 0, rank.high // 32), f"{rank} / 32")
    lane = _define(function, Expr("lane", I32, 0, 31), f"{rank} % 32")

    found += [Variable(block, Spread.BLOCK), Variable(warp, Spread.WARP)]
    found += [Variable(each, Spread.AFFINE) for each in (lane, id, rank)]
    found.append(Variable(Expr("hash", U32, U32.low, U32.high), Spread.ANY))
    function.locals.append(
        Declaration("hash", f"u32 hash = {scope.random.choice(('1', 'id', 'scrambled(u32(id))'))};")
    )
    return replace(scope, variables=(*found, *scope.variables)), Team(id, total)


def add_variables(scope: Scope, function: Function, count: int) -> Scope:
    for spread in (Spread.ANY, *(any_spread(scope) for _ in range(count - 1))):
        type = BOOL if scope.chance(0.07) else any_type(scope)
        name = scope.new_name(spread.name.lower())
        start = expression(scope, type, spread, 1)
        function.locals.append(Declaration(name, f"{type.name} {name} = {start};"))
        scope = scope.with_variable(Variable(Expr(name, type, type.low, type.high), spread, True))
    return scope


def element_type(scope: Scope) -> Type:
    """Often that of another array, so that records can be copied and pointers can be mixed."""
    if scope.arrays and scope.chance(0.3):
        return scope.random.choice(scope.arrays).element
    return scope.random.choice(RECORDS) if scope.chance(0.2) else any_type(scope)


def add_local_array(scope: Scope, function: Function) -> Scope:
    name, type = scope.new_name("local"), element_type(scope)
    length = scope.random.choice((1, 2, 3, 4, 5, 8, 19))
    first = expression(scope, U32, any_spread(scope), 1)
    filled = f"; for (int at = 0; at < {length}; ++at)"
    filled += f" {name}[at] = made_from<{type.name}>({first} + at);"
    text = f"{type.name} {name}[{length}]{filled if scope.chance(0.7) else ' = {};'}"
    function.locals.append(Declaration(name, text))
    return scope.with_array(Array(name, type, literal(length), Use.PRIVATE))


def add_parameter(scope: Scope, type: str, name: str, argument: str) -> None:
    scope.plan.program.parameters.append(Parameter(name, f"{type} {name}", argument))


def add_arguments(scope: Scope) -> Scope:
    """Numbers that the generator knows and the compiler does not, and a structure."""
    offset = literal(scope.random.choice((0, 1, 3, 8, 16, 21, 32)))
    values = [("offset", offset), (scope.new_name("argument"), literal(number(scope)))]
    values.append((scope.new_name("argument"), constant(scope, any_type(scope))))
    for name, value in values:
        add_parameter(scope, value.type.name, name, value.text)
        scope = scope.with_variable(Variable(replace(value, text=name), Spread.BLOCK))
    add_parameter(scope, "int", "pass", "launch.pass")
    scope = scope.with_variable(Variable(Expr("pass", I32, 0, PASSES - 1), Spread.BLOCK))
    if scope.chance(0.25):
        type, length = element_type(scope), scope.random.randint(1, 6)
        bundle = f"Bundle<{type.name}, {length}>"
        add_parameter(scope, bundle, "bundle", f"{bundle}::from({scope.random.getrandbits(16)})")
        use = scope.random.choice((Use.READ, Use.READ, Use.PRIVATE))
        scope = scope.with_array(Array("bundle.items", type, literal(length), use))
    return scope


def _add_buffer(scope: Scope, array: Array, length: str | None = None) -> Scope:
    type = array.element.name
    is_input = array.use in (Use.READ, Use.TABLE) and not array.is_of_block
    pointer = f"const {type}*" if is_input else f"{type}*"
    if scope.chance(0.3) and not array.is_of_block:
        pointer += " __restrict__"
    # Sums of reals are exact, in any order, only while they are small whole numbers.
    is_zero = array.use is Use.ATOMIC and not array.element.is_integer
    seed = 0 if is_zero else scope.random.randint(1, 9999)
    maker = "input" if is_input else "output"
    add_parameter(
        scope, pointer, array.name, f"launch.{maker}<{type}>({length or array.length}, {seed})"
    )
    return scope.with_array(array)


def _team_array(scope: Scope, stem: str, team: Team, type: Type) -> Array:
    share = scope.random.choice((1, 1, 1, 1, 2, 3, 4, 5))
    length = arithmetic(team.size, "*", literal(share)) if share > 1 else team.size
    return Array(scope.new_name(stem), type, length, Use.READ, team, share)


def add_global_arrays(scope: Scope, grid: Team) -> Scope:
    random = scope.random
    for _ in range(random.randint(1, 3)):
        scope = _add_buffer(scope, _team_array(scope, "input", grid, element_type(scope)))
    for _ in range(random.randint(1, 2)):
        array = _team_array(scope, "output", grid, element_type(scope))
        scope = _add_buffer(scope, replace(array, use=Use.OWNED, layout=any_layout(scope, grid)))
    if scope.chance(0.3):
        type, length = (
            random.choice((I32, U32, U32, U64, F32, F64)),
            literal(random.choice((2, 7, 64))),
        )
        operation = random.choice(ATOMIC_OPERATIONS)
        scope = _add_buffer(scope, Array("tally", type, length, Use.ATOMIC, operation=operation))
    if scope.chance(0.25):
        # The largest is an allocation of 4 GiB, with which a launch is not compact.
        bits = random.choice((8, 16, 32, 32))
        type = U8 if bits > 8 else any_type(scope)
        scope = _add_buffer(scope, Array("table", type, literal(1 << bits, I64), Use.TABLE))
    if scope.chance(0.15):
        type, count = any_type(scope), random.randint(2, 9)
        values = ", ".join(constant(scope, type).text for _ in range(count))
        space = random.choice(("__constant__", "__device__"))
        text = f"{space} {type.name} constants[] = {{{values}}};"
        scope.plan.program.constants.append(Declaration("constants", text))
        scope = scope.with_array(Array("constants", type, literal(count), Use.READ))
    return scope


def add_block_arrays(scope: Scope, kernel: Function) -> Scope:
    """Static and dynamic shared memory, and slices of global memory."""
    rank, size = scope.plan.block
    for home in scope.random.sample(
        ("shared", "shared", "dynamic", "slice"), scope.random.randint(1, 2)
    ):
        type = U32 if scope.chance(0.3) else element_type(scope)
        array = replace(_team_array(scope, home, scope.plan.block, type), is_of_block=True)
        if array.length.high * type.bits > 8 * MOST_SHARED_BYTES:
            array = replace(array, length=size, share=1)
        name, length = array.name, array.length
        if home == "slice":
            _add_buffer(scope, replace(array, name=f"{name}s"), f"blocks * {length}")
            text = f"{type.name}* const {name} = {name}s + block * {length};"
        else:
            text = f"__shared__ {type.name} {name}[{length.high}];"
            if home == "dynamic":
                text = f"extern __shared__ {type.name} {name}[];"
                scope.plan.program.shared_bytes = f"{length} * sizeof({type.name})"
            text += f" for (int at = {rank}; at < {length}; at += {size})"
            text += f" {name}[at] = made_from<{type.name}>(at + block); __syncthreads();"
        kernel.locals.append(Declaration(name, text))
        scope = scope.with_array(array)
    if scope.has(Feature.POLLING):
        kernel.locals += [
            Declaration(
                "lock", f"__shared__ int lock; if ({rank} == 0) lock = 0; __syncthreads();"
            ),
            Declaration("flag", "__shared__ int flag; __shared__ u32 message;"),
        ]
    return scope
