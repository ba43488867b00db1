"""Statements that compute, load and store."""

from dataclasses import replace

from .expressions import (
    FLAT,
    any_spread,
    any_type,
    comparison,
    condition,
    constant,
    expression,
    leaf,
    load,
    place,
    safe_index,
    scalar_place,
    small,
    with_constant,
)
from .program import Statement
from .scope import Array, Maker, Scope, Spread, Use, Variable
from .values import I32, U8, U32, U64, Expr, Kind, arithmetic, cast, literal, signed, unsigned

READABLE = (Use.READ, Use.VIEW, Use.PRIVATE, Use.OWNED)


def observed(value: Expr | str) -> str:
    """A statement that makes the kernel's output depend on `value`."""
    return f"mix(hash, {value});"


def kept(scope: Scope, value: Expr, spread: Spread = Spread.ANY) -> str:
    """A statement that puts `value` in a variable, or else observes it."""
    may_assign = spread is not Spread.BLOCK or scope.is_together
    targets = [each.value for each in scope.variables if each.is_mutable and each.spread is spread]
    if not may_assign or not targets or scope.chance(0.3):
        return observed(value)
    target = scope.random.choice(targets)
    return f"{target} = {cast(value, target.type)};"


def observation(scope: Scope) -> Statement:
    return Statement(observed(expression(scope, any_type(scope), any_spread(scope), 3)))


def assignment(scope: Scope) -> Statement | None:
    target, spread, _ = scope.random.choice([each for each in scope.variables if each.is_mutable])
    if spread is Spread.BLOCK and not scope.is_together:
        return None
    # Control flow alone should often be what makes a variable vary.
    if scope.chance(0.25):
        spread = Spread.BLOCK
    if target.type.is_integer and scope.chance(0.4):
        step = expression(scope, target.type, scope.random.choice((spread, Spread.BLOCK)), 1)
        return Statement(f"{target} = {arithmetic(target, scope.random.choice('++-^'), step)};")
    value = (
        constant(scope, target.type)
        if scope.chance(0.1)
        else expression(scope, target.type, spread)
    )
    return Statement(f"{target} = {value};")


def widening(scope: Scope) -> Statement:
    """Extends a value that wraps round within a gang."""
    bits = scope.random.choice((8, 16, 32, 32))
    type = scope.random.choice((signed, unsigned))(bits)
    edge = literal((1 << bits - scope.random.randint(0, 1)) + scope.random.randint(-70, 40), type)
    value = arithmetic(edge, scope.random.choice("++-"), expression(scope, type, Spread.AFFINE, 1))
    return Statement(kept(scope, cast(value, U64), Spread.AFFINE))


def index_arithmetic(scope: Scope) -> Statement:
    """A chain of steps that may each keep a stride, then a use that relies on its shape."""
    random = scope.random
    value = cast(leaf(scope, Spread.AFFINE), random.choice((I32, U32)))
    for _ in range(random.randint(2, 4)):
        if scope.chance(0.25):
            flat = cast(leaf(scope, random.choice(FLAT)), value.type)
            aligned = arithmetic(flat, "*", literal(random.choice((1, 8, 16, 32, 64))))
            value = arithmetic(value, random.choice("++-|^&"), aligned)
        elif scope.chance(0.25):
            value = cast(value, random.choice((signed, unsigned))(random.choice((8, 16, 32, 64))))
        else:
            value = with_constant(scope, value)
    if scope.chance(0.4):
        return Statement(observed(comparison(scope, value)))
    return Statement(kept(scope, cast(value, U64), Spread.AFFINE))


def definition(scope: Scope) -> Statement | None:
    if not scope.can_nest:
        return None
    spread = any_spread(scope)
    value = expression(scope, any_type(scope), spread)
    named = replace(value, text=scope.new_name("value"))
    body = scope.with_variable(Variable(named, spread)).block()
    body.append(Statement(observed(named)))
    return Statement(f"{{ const {value.type.name} {named} = {value};", body, "}", is_wrapper=True)


def reading(scope: Scope) -> Statement | None:
    value = load(scope, Spread.ANY)
    return Statement(kept(scope, value)) if value else None


def store_to(scope: Scope, array: Array) -> Statement:
    if array.element.fields and scope.chance(0.5):
        target = place(scope, array, any_spread(scope))
        sources = [
            each for each in scope.arrays if each.element == array.element and each.use in READABLE
        ]
        source = place(scope, scope.random.choice(sources), Spread.AFFINE)
        made = f"made_from<{array.element.name}>({expression(scope, U32, Spread.ANY)})"
        value = made if scope.chance(0.3) else source.text
        return Statement(target.guarding(source.guarding(f"{target.text} = {value};")))
    target, type = scalar_place(scope, array, any_spread(scope))
    symbol = scope.random.choice(("=", "=", "^=" if type.is_integer else "+="))
    value = expression(scope, type, any_spread(scope)).text
    if symbol == "+=":
        value = f"product({value}, {type.name}(2))"
    return Statement(target.guarding(f"{target.text} {symbol} {value};"))


def store(scope: Scope) -> Statement | None:
    array = scope.array_for(Use.PRIVATE, Use.OWNED)
    return store_to(scope, array) if array else None


def whole_element(scope: Scope) -> Statement | None:
    if not (array := scope.array_for(*READABLE)):
        return None
    source = place(scope, array, any_spread(scope))
    return Statement(source.guarding(observed(source.text)))


def walk(scope: Scope) -> Statement | None:
    """A loop that steps a pointer, or that strides by the number of threads."""
    array = scope.array_for(Use.READ, Use.VIEW, Use.PRIVATE)
    if not array or scope.repeats > 16:
        return None
    name, length = array.name, array.length
    if array.team and scope.chance(0.6):
        rank, size = array.team
        loop = f"for ({rank.type.name} at = {rank}; at < {length}; at += {size})"
        return Statement(f"{loop} {observed(f'{name}[at]')}")
    count = small(scope, any_spread(scope), 6)
    return Statement(
        f"{{ const int first = {safe_index(scope, array, any_spread(scope))};",
        f"  const auto* end = {name} + lesser(first + {count}, {length});",
        f"  for (const auto* at = {name} + first; at != end; ++at) {observed('*at')} }}",
    )


def pointer(scope: Scope) -> Statement | None:
    """A pointer that may lead to either of two arrays, perhaps in different address spaces."""
    first = scope.array_for(Use.READ, Use.PRIVATE)
    if not first or not scope.can_nest:
        return None
    alike = [each for each in scope.arrays if each.element == first.element]
    second = scope.random.choice([each for each in alike if each.use in (Use.READ, Use.PRIVATE)])
    length = min(first.length.low, second.length.low, scope.random.randint(1, 4))
    is_private = first.use is second.use is Use.PRIVATE
    view = Array(
        scope.new_name("pointer"),
        first.element,
        literal(length),
        Use.PRIVATE if is_private else Use.VIEW,
    )

    def into(array: Array) -> str:
        return f"{array.name} + {small(scope, any_spread(scope), array.length.low - length + 1)}"

    # Neither array may change its use while the pointer lives.
    inner = scope.with_array(view)
    for array in (first, second):
        inner = inner.with_array(replace(array, is_of_block=False))
    body = inner.block()
    body.append(
        Statement(f"if ({condition(scope, any_spread(scope))}) {view.name} = {into(second)};")
    )
    body.append(store_to(inner, view) if is_private else inner.statement())
    body.append(Statement(observed(f"{view.name}[{safe_index(scope, view, any_spread(scope))}]")))
    type = f"{'' if is_private else 'const '}{first.element.name}*"
    return Statement(f"{{ {type} {view.name} = {into(first)};", body, "}", is_wrapper=True)


def byte_store(scope: Scope) -> Statement | None:
    array = scope.array_for(Use.PRIVATE)
    if not array or not array.element.is_integer:
        return None
    length = literal(array.length.low * array.element.bits // 8)
    return store_to(scope, Array(f"reinterpret_cast<u8*>({array.name})", U8, length, Use.PRIVATE))


def wrapping_load(scope: Scope) -> Statement | None:
    """Reads a table that has an element for every value of the index's type."""
    if not (table := scope.array_for(Use.TABLE)):
        return None
    bits = table.length.low.bit_length() - 1
    half = 1 << bits - 1
    type = scope.random.choice((signed, unsigned))(bits)
    start = literal(scope.random.choice((0, half)) + scope.random.randint(-70, 40), type)
    ranks = [
        each.value
        for each in scope.variables
        if each.spread is Spread.AFFINE and each.value.high < 1 << 15 and not each.is_mutable
    ]
    step = arithmetic(
        cast(scope.random.choice(ranks), type), "*", literal(scope.random.choice((1, 1, 1, -1, 2)))
    )
    origin = f"({table.name} + {half}LL)" if type.kind is Kind.SIGNED else table.name
    return Statement(observed(f"{origin}[{arithmetic(start, '+', step)}]"))


ATOMIC_OPERATIONS = ("Add", "Add", "Min", "Max", "And", "Or", "Xor", "Retry", "Ticket")


def atomic_on(scope: Scope, array: Array) -> Statement:
    """Whatever the order of these updates, the array ends up the same."""
    type = array.element
    target = place(scope, array, any_spread(scope))
    value = expression(scope, type, any_spread(scope))
    if type.kind is Kind.REAL:
        update = f"atomicAdd(&{target.text}, {cast(small(scope, any_spread(scope), 4), type)});"
    elif array.operation == "Retry":
        update = f"add_by_retrying(&{target.text}, {value});"
    elif array.operation == "Ticket":
        counter = f"{array.name}[{safe_index(scope, array, any_spread(scope))}]"
        tally = f"{array.name}[{array.length} - 1]"
        ticket = f"atomicAdd(&{counter}, {type.name}(3))"
        return Statement(f"if (&{counter} != &{tally}) atomicXor(&{tally}, scrambled({ticket}));")
    else:
        update = f"atomic{array.operation}(&{target.text}, {value});"
    return Statement(target.guarding(update))


def atomic(scope: Scope) -> Statement | None:
    array = scope.array_for(Use.ATOMIC, Use.OWNED)
    if array and array.use is Use.ATOMIC:
        return atomic_on(scope, array)
    if not array or array.element not in (I32, U32, U64):
        return None
    # No other thread touches this element, so its old value is certain.
    target = place(scope, array, Spread.ANY)
    name = scope.random.choice(("Add", "Exch", "Max", "Xor"))
    value = cast(leaf(scope, Spread.ANY), array.element)
    return Statement(target.guarding(observed(f"atomic{name}(&{target.text}, {value})")))


def call(scope: Scope) -> Statement | None:
    if not scope.plan.calls or scope.repeats > 8:
        return None
    return Statement(observed(scope.random.choice(scope.plan.calls)(scope)))


MAKERS: dict[Maker, float] = {
    observation: 5,
    assignment: 10,
    widening: 1,
    index_arithmetic: 5,
    definition: 2,
    reading: 5,
    store: 7,
    whole_element: 1,
    walk: 1,
    pointer: 1,
    byte_store: 1,
    wrapping_load: 5,
    atomic: 4,
    call: 6,
}
