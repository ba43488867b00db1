"""Random expressions, conditions and places in arrays."""

from typing import NamedTuple

from .scope import Array, Feature, Layout, Scope, Spread, Team, Use
from .values import (
    BOOL,
    F32,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    Expr,
    Kind,
    Type,
    arithmetic,
    cast,
    literal,
    modulo,
    select,
    unknown,
)

FLAT = (Spread.BLOCK, Spread.BLOCK, Spread.WARP, Spread.ROW)
COMPARISONS = ("<", "<", "<=", ">", ">=", "==", "!=")


def any_spread(scope: Scope) -> Spread:
    return scope.random.choice((*FLAT, Spread.AFFINE, Spread.AFFINE, Spread.ANY, Spread.ANY))


def any_type(scope: Scope) -> Type:
    return scope.random.choice(scope.plan.types)


def integer_type(scope: Scope) -> Type:
    return scope.random.choice([type for type in scope.plan.types if type.is_integer])


def number(scope: Scope) -> int:
    """Mostly near where a gang ends or a type wraps round."""
    random = scope.random
    near = random.choice((0, 0, 1, -1, random.randint(-40, 40), 16 * random.randint(-4, 4)))
    return random.choice(
        (
            random.randint(0, 9),
            random.randint(-9, 70),
            random.choice((4, 8, 16, 32, 48, 64, 96)) + random.choice((0, 0, 0, -1, 1)),
            (1 << random.choice((7, 8, 15, 16, 30, 31, 31, 32, 63))) + near,
            random.choice((near, random.getrandbits(random.choice((16, 32, 64, 128))))),
        )
    )


def constant(scope: Scope, type: Type) -> Expr:
    if type.is_integer:
        return literal(number(scope), type)
    digits = scope.random.choice((0.0, 0.5, 1.0, -1.0, 3.0, 0.1, -7.25, 1e-3, 255.5, 3e9, 1e-39))
    return unknown(f"({digits}{'F' if type == F32 else ''})", type)


def leaf(scope: Scope, spread: Spread) -> Expr:
    """A variable, of any type. Recent ones are likelier."""
    if spread is Spread.ANY and scope.chance(0.4):
        spread = any_spread(scope)
    found = [variable.value for variable in scope.variables if variable.spread is spread]
    return scope.random.choices(found, range(2, len(found) + 2))[0]


def expression(scope: Scope, type: Type, spread: Spread, depth: int = 2) -> Expr:
    if depth <= 0 or scope.chance(0.15):
        return cast(leaf(scope, spread), type)
    if scope.chance(0.2) and spread is not Spread.AFFINE and (loaded := load(scope, spread, depth)):
        return cast(loaded, type)
    if scope.chance(0.15):
        source = integer_type(scope) if spread is Spread.AFFINE else any_type(scope)
        return cast(expression(scope, source, spread, depth), type)
    if scope.chance(0.08):
        chooser = scope.random.choice(FLAT) if spread is Spread.AFFINE else spread
        first, second = (expression(scope, type, spread, depth - 1) for _ in range(2))
        return select(condition(scope, chooser, depth - 1), first, second)

    left = expression(scope, type, spread, depth - 1)
    if type.is_integer and scope.chance(0.7 if spread is Spread.AFFINE else 0.4):
        return with_constant(scope, left)
    if spread is Spread.AFFINE and scope.chance(0.8):
        spread = scope.random.choice(FLAT)
    right = (
        constant(scope, type) if scope.chance(0.2) else expression(scope, type, spread, depth - 1)
    )
    return (_integer_operation if type.is_integer else _real_operation)(scope, left, right)


def with_constant(scope: Scope, value: Expr) -> Expr:
    """The operations for which the vectoriser has rules that keep a stride."""
    random, type = scope.random, value.type
    power = 1 << random.randint(0, 6)
    symbol = random.choice(("+", "+", "-", "*", "*", "<<", ">>", "&", "&", "|", "^", "/", "%"))
    if symbol in ("<<", ">>"):
        count = random.choice((random.randint(1, 6), random.randrange(type.promoted.bits)))
        return arithmetic(value, symbol, literal(count))
    if symbol in "/%":
        divisor = literal(random.choice((power, power, 3 * power, number(scope))), type)
        return value if divisor.low in (0, -1) else arithmetic(value, symbol, divisor)
    if symbol == "-" and scope.chance(0.5):
        return arithmetic(constant(scope, type), "-", value)
    apt = {
        "+": (type.high - value.high, power),
        "-": (value.low - type.low, power),
        "*": (-1, 2, 3, 4, 5, -2, power),
    }.get(symbol, (power, power - 1, -power, 8 * power - 1, -1))
    return arithmetic(value, symbol, literal(random.choice((*apt, number(scope))), type))


def _integer_operation(scope: Scope, left: Expr, right: Expr) -> Expr:
    type = left.type
    if scope.chance(0.65):
        return arithmetic(left, scope.random.choice("+++--*&|^"), right)
    if scope.chance(0.25):
        count = arithmetic(cast(right, U32), "&", literal(type.promoted.bits - 1))
        return arithmetic(left, scope.random.choice(("<<", ">>")), count)
    if scope.chance(0.25):
        name = scope.random.choice(("__popc", "__clz", "__brev", "__ffs"))
        return cast(unknown(f"u32({name}({cast(left, U32)}))", U32), type)
    name = scope.random.choice(("lesser", "greater", "quotient", "residue"))
    return unknown(f"{name}({left}, {right})", type)


def _real_operation(scope: Scope, left: Expr, right: Expr) -> Expr:
    # Adding zero hides which zero fmin and fmax chose.
    forms = ["({a} + {b})", "({a} - {b})", "product({a}, {b})", "({a} / {b})"] * 2
    forms += ["(-{a})", "fabs{f}({a})", "sqrt{f}({a})", "floor{f}({a})", "rint{f}({a})"]
    forms += ["(fmin{f}({a}, {b}) + 0)", "(fmax{f}({a}, {b}) + 0)", "fma{f}({a}, {b}, 3)"]
    if scope.has(Feature.INEXACT_MATHS):
        forms += ["({a} * {b})", "({a} * {b} + 1)"] * 3
        forms += ["exp{f}({a})", "log{f}({a})", "sin{f}({a})", "rsqrt{f}({a})", "fmod{f}({a}, {b})"]
    form = scope.random.choice(forms)
    return unknown(form.format(a=left, b=right, f="f" if left.type == F32 else ""), left.type)


def condition(scope: Scope, spread: Spread, depth: int = 2) -> str:
    random = scope.random
    if depth > 0 and scope.chance(0.15):
        other = spread if spread is Spread.BLOCK else any_spread(scope)
        first, second = (condition(scope, each, depth - 1) for each in (spread, other))
        return f"({first} {random.choice(('&&', '||', '!='))} {second})"
    value = leaf(scope, spread)
    if scope.chance(0.6):
        value = expression(scope, any_type(scope), spread, depth)
    if value.type == BOOL:
        return value.text
    if value.type.kind is Kind.REAL or scope.chance(0.2):
        other = spread if spread is Spread.BLOCK else random.choice((spread, *FLAT))
        bound = expression(scope, value.type, other, depth - 1)
        return f"({value} {random.choice(COMPARISONS)} {bound})"
    # A comparison of a value that may be anything would nearly always go one way.
    if value.high - value.low > 4096 and scope.chance(0.7):
        value = arithmetic(value, "&", literal(random.choice((1, 3, 7, 16, 31, 63, 96))))
    return comparison(scope, value)


def comparison(scope: Scope, value: Expr) -> str:
    """Compares an integer with a constant, which is often a multiple of a gang's width."""
    within = scope.random.randint(value.low, value.high)
    rounded = within & -scope.random.choice((8, 16, 32))
    bound = scope.random.choice((within, within, rounded, rounded - 1, number(scope)))
    return f"({value} {scope.random.choice(COMPARISONS)} {literal(bound, value.type)})"


def small(scope: Scope, spread: Spread, count: int) -> Expr:
    """An int from 0 to `count` - 1."""
    return modulo(expression(scope, scope.random.choice((I32, U32)), spread, 1), count)


class Place(NamedTuple):
    """An element, which may be touched only if the guard holds."""

    guard: str | None
    text: str

    def guarding(self, statement: str) -> str:
        return f"if ({self.guard}) {statement}" if self.guard else statement


def any_layout(scope: Scope, team: Team) -> Layout:
    rank, size = team
    step = scope.random.choice((1, 1, 2, 3, 5, 16, 17, 32, "offset"))
    guard, position = scope.random.choice(
        (
            (None, f"{rank}"),
            (None, f"{rank}"),
            (None, f"({size} - 1 - {rank})"),
            (None, f"(({rank} + {step}) % {size})"),
            (f"{rank} >= {step}", f"({rank} - {step})"),
            (f"{rank} + {step} < {size}", f"({rank} + {step})"),
            (f"{rank} + {step} < {size}", f"{rank}"),
            (f"({rank} ^ {step}) < {size}", f"({rank} ^ {step})"),
            (f"{rank} % 2 == 1", f"({rank} / 2)"),
            (f"{rank} % 16 == 3", f"({rank} / 16)"),
            (f"3 * {rank} < {size}", f"(3 * {rank})"),
            (f"{rank} == {step} % {size}", None),
        )
    )
    return Layout(guard, position, scope.chance(0.3))


def _place_by_layout(scope: Scope, array: Array, layout: Layout, depth: int) -> Place:
    if not layout.position or not array.team:
        return Place(
            layout.guard, f"{array.name}[{safe_index(scope, array, any_spread(scope), depth)}]"
        )
    index = layout.position
    if array.share > 1:
        part = literal(scope.random.randrange(array.share))
        part = part if scope.chance(0.7) else small(scope, any_spread(scope), array.share)
        index = (
            f"{part} * {array.team.size} + {index}"
            if layout.is_planar
            else f"{index} * {array.share} + {part}"
        )
    return Place(layout.guard, f"{array.name}[{index}]")


def _near_index(scope: Scope, spread: Spread, depth: int) -> Expr:
    """An index that is often, but not always, within an array."""
    random = scope.random
    type = random.choice((I32, I32, I32, U32, U32, I64, U64))
    if scope.chance(0.3):
        return expression(scope, type, spread, depth - 1)
    index = cast(leaf(scope, spread), type)
    if scope.chance(0.4):
        index = arithmetic(index, "*", literal(random.choice((-1, 2, 3, 4, 5, -2, 33))))
    if scope.chance(0.3):
        flat = spread if spread is Spread.BLOCK else random.choice(FLAT)
        index = arithmetic(index, random.choice("+-"), cast(leaf(scope, flat), type))
    if scope.chance(0.6):
        index = arithmetic(
            index, random.choice("+-"), literal(random.choice((1, 2, 7, 16, 40, 120)))
        )
    return cast(index, random.choice((I8, U8, I16, U16, I64))) if scope.chance(0.2) else index


def safe_index(scope: Scope, array: Array, spread: Spread, depth: int = 2) -> str:
    index, length = _near_index(scope, spread, depth), array.length
    if index.low >= 0 and index.high < length.low:
        return index.text
    return scope.random.choice(
        (
            f"{cast(index, U32)} % {length}",
            f"{index} & {(1 << length.low.bit_length() - 1) - 1}",
            f"lesser(greater({cast(index, I32)}, 0), {length} - 1)",
        )
    )


def place(scope: Scope, array: Array, spread: Spread, depth: int = 2) -> Place:
    if array.layout:
        return _place_by_layout(scope, array, array.layout, depth)
    if array.team and spread in (Spread.AFFINE, Spread.ANY) and scope.chance(0.5):
        return _place_by_layout(scope, array, any_layout(scope, array.team), depth)
    if scope.chance(0.6):
        return Place(None, f"{array.name}[{safe_index(scope, array, spread, depth)}]")
    index = _near_index(scope, spread, depth)
    above_zero = f"{index} >= 0 && " if index.low < 0 else ""
    return Place(f"{above_zero}{index} < {array.length}", f"{array.name}[{index}]")


def scalar_place(scope: Scope, array: Array, spread: Spread, depth: int = 2) -> tuple[Place, Type]:
    """An element or, if that is a record, one of its fields."""
    guard, text = place(scope, array, spread, depth)
    if not array.element.fields:
        return Place(guard, text), array.element
    name, type = scope.random.choice(array.element.fields)
    return Place(guard, f"{text}.{name}"), type


def load_from(scope: Scope, array: Array, spread: Spread, depth: int = 2) -> Expr:
    if spread is Spread.ANY:
        spread = scope.random.choice((Spread.AFFINE, any_spread(scope)))
    (guard, text), type = scalar_place(scope, array, spread, depth)
    return (
        select(guard, unknown(text, type), constant(scope, type)) if guard else unknown(text, type)
    )


def load(scope: Scope, spread: Spread, depth: int = 2) -> Expr | None:
    varying_uses = (Use.VIEW, Use.PRIVATE, Use.OWNED) if spread is Spread.ANY else ()
    array = scope.array_for(Use.READ, *varying_uses)
    return load_from(scope, array, spread, depth) if array else None
