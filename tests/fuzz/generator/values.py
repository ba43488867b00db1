"""C++ types, and expressions that know their range.

Ranges let signed arithmetic be written as it is in real kernels whenever it cannot overflow, so
that the compiler sees its `nsw` flags. Otherwise it goes through an unsigned type.
"""

import operator
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    SIGNED = auto()
    UNSIGNED = auto()
    REAL = auto()
    RECORD = auto()


@dataclass(frozen=True)
class Type:
    """A type of dialect.h."""

    name: str
    bits: int
    kind: Kind
    fields: tuple[tuple[str, "Type"], ...] = ()

    @property
    def is_integer(self) -> bool:
        return self.kind in (Kind.SIGNED, Kind.UNSIGNED)

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.kind is Kind.SIGNED else 0

    @property
    def high(self) -> int:
        return self.low + (1 << self.bits) - 1

    @property
    def promoted(self) -> "Type":
        return I32 if self.bits < 32 else self

    def holds(self, low: int, high: int) -> bool:
        return self.low <= low and high <= self.high


def signed(bits: int) -> Type:
    return Type(f"i{bits}", bits, Kind.SIGNED)


def unsigned(bits: int) -> Type:
    return Type(f"u{bits}", bits, Kind.UNSIGNED)


I8, I16, I32, I64, I128 = map(signed, (8, 16, 32, 64, 128))
U8, U16, U32, U64, U128 = map(unsigned, (8, 16, 32, 64, 128))
BOOL = Type("bool", 1, Kind.UNSIGNED)
F32 = Type("float", 32, Kind.REAL)
F64 = Type("double", 64, Kind.REAL)
RECORDS = (
    Type("float2", 64, Kind.RECORD, tuple((name, F32) for name in "xy")),
    Type("float4", 128, Kind.RECORD, tuple((name, F32) for name in "xyzw")),
    Type("uchar4", 32, Kind.RECORD, tuple((name, U8) for name in "xyzw")),
    Type("int3", 96, Kind.RECORD, tuple((name, I32) for name in "xyz")),
    Type("Mixed", 128, Kind.RECORD, (("x", U8), ("y", I16), ("z", F32), ("w", I64))),
)


@dataclass(frozen=True)
class Expr:
    """Text without side effects that binds as tightly as a name. Only integers have a range."""

    text: str
    type: Type
    low: int
    high: int

    def __str__(self) -> str:
        return self.text


def unknown(text: str, type: Type) -> Expr:
    return Expr(text, type, type.low, type.high)


def wrapping(text: str, type: Type, low: int, high: int) -> Expr:
    """An integer that would lie from `low` to `high` if its type were wide enough."""
    return Expr(text, type, low, high) if type.holds(low, high) else unknown(text, type)


def literal(value: int, type: Type = I32) -> Expr:
    value = (value - type.low) % (1 << type.bits) + type.low
    suffix = {I32: "", U32: "U", I64: "LL", U64: "ULL"}.get(type)
    if suffix is not None and abs(value) <= type.high:
        text = f"{value}{suffix}" if value >= 0 else f"({value}{suffix})"
    elif I32.holds(-abs(value), abs(value)):
        text = f"{type.name}({value})"
    else:
        top, bottom = divmod(value % (1 << type.bits), 1 << 64)
        text = f"{type.name}({f'u128({top:#x}ULL) << 64 | ' if top else ''}{bottom:#x}ULL)"
    return Expr(text, type, value, value)


def cast(value: Expr, type: Type) -> Expr:
    if value.type == type:
        return value
    if value.type.is_integer and type.is_integer:
        return wrapping(f"{type.name}({value})", type, value.low, value.high)
    return unknown(
        f"truncated<{type.name}>({value})" if type.is_integer else f"{type.name}({value})", type
    )


_MONOTONIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<<": operator.lshift,
    ">>": operator.rshift,
}


def arithmetic(left: Expr, symbol: str, right: Expr) -> Expr:
    """An integer operation in the type of `left`. Shift counts and divisors must be in range."""
    is_shift = symbol in ("<<", ">>")
    right = right if is_shift else cast(right, left.type)
    working = left.type.promoted
    low, high = working.low, working.high
    if symbol in _MONOTONIC:
        ends = [
            _MONOTONIC[symbol](a, b) for a in (left.low, left.high) for b in (right.low, right.high)
        ]
        low, high = min(ends), max(ends)
    elif symbol == "&" and right.low >= 0:
        low, high = 0, right.high
    elif left.low >= 0 and right.low >= 0:
        all_ones = (1 << max(left.high, right.high).bit_length()) - 1
        low, high = 0, {"/": left.high, "%": right.high - 1}.get(symbol, all_ones)

    is_undefined = not working.holds(low, high) or (symbol == "<<" and left.low < 0)
    if working.kind is Kind.SIGNED and is_undefined:
        return cast(arithmetic(cast(left, unsigned(working.bits)), symbol, right), left.type)
    return cast(wrapping(f"({left} {symbol} {right})", working, low, high), left.type)


def select(condition: str, first: Expr, second: Expr) -> Expr:
    low, high = min(first.low, second.low), max(first.high, second.high)
    return Expr(f"({condition} ? {first} : {second})", first.type, low, high)


def modulo(value: Expr, count: int) -> Expr:
    """An int from 0 to `count` - 1."""
    if value.low < 0 or value.high >= count:
        value = arithmetic(cast(value, U32), "%", literal(count))
    return cast(value, I32)
