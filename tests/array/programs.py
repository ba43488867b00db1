"""Seeded random programs, which run in NumPy and in Heddle side by side.

Elements are mostly small whole numbers, so that a sum is exact in any order. A result that is not
exact is compared within a tolerance, and nothing is computed from it.
"""

import math
import random
from dataclasses import dataclass

from oracle import TYPES, Remote, epsilon, is_floating, np

MOST_ELEMENTS = 400_000


@dataclass(eq=False)
class Pair:
    values: np.ndarray
    remote: Remote

    @property
    def shape(self):
        return self.values.shape

    @property
    def ndim(self):
        return self.values.ndim

    @property
    def dtype(self):
        return self.values.dtype


class UnsuitableError(Exception):
    """The statement that was drawn does not suit its operands."""


def require(condition):
    if not condition:
        raise UnsuitableError


def side_of(value, side):
    if isinstance(value, list | tuple):
        return type(value)(side_of(item, side) for item in value)
    if isinstance(value, dict):
        return {key: side_of(item, side) for key, item in value.items()}
    return getattr(value, side) if isinstance(value, Pair) else value


def is_tame(values, limit=1000):
    """Whether every sum of them is exact in the type that holds it."""
    if not is_floating(values.dtype):
        return True
    finite = values[np.isfinite(values)].astype(np.complex128)
    return (finite == np.round(finite)).all() and np.abs(finite).sum() <= limit * 8000


def stable_order(values, axis, descending):
    if not descending:
        return np.argsort(values, axis, stable=True)
    return (
        values.shape[axis] - 1 - np.flip(np.argsort(np.flip(values, axis), axis, stable=True), axis)
    )


class Program:
    def __init__(self, heddle, seed, check):
        self.heddle, self.check = heddle, check
        self.random = random.Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.log = []
        self.pool = []
        # A few programs are large enough for tiles, warps and windows.
        self.extents = self.pick(
            *[[0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 7]] * 3,
            [1, 3, 33, 40, 70],
            [2, 150, 530],
            [3, 33_000, 70_001],
        )

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, likelihood=0.5):
        return self.random.random() < likelihood

    def run(self, statements):
        steps = [getattr(self, name) for name in dir(self) if name.startswith("do_")]
        steps += [self.do_binary] * 5 + [
            self.do_index,
            self.do_reduce,
            self.do_assign,
            self.do_broadcast_total,
        ] * 2
        self.pool.append(self.new())
        while statements > 0:
            try:
                self.pick(*steps)(self.pick(*self.pool, *self.pool[-1:] * 3))
                statements -= 1
            except UnsuitableError:
                continue
            if len(self.pool) > 3:
                self.heddle.drop(self.pool.pop(self.random.randrange(len(self.pool) - 1)).remote)
            if self.chance(0.1):
                self.verify(self.pick(*self.pool))
        if self.chance():
            self.heddle.eval([pair.remote for pair in self.pool])
        for pair in self.pool:
            self.verify(pair)
            self.heddle.drop(pair.remote)

    def verify(self, pair, tolerance=0):
        self.log.append(f"check #{pair.remote.number}")
        self.check(pair.remote, pair.values, tolerance)

    def describe(self, value):
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(self.describe, value))}]"
        return (
            f"#{value.remote.number}:{value.dtype}{value.shape}"
            if isinstance(value, Pair)
            else str(value)
        )

    def call(self, name, *arguments, numpy=None, tolerance=None):
        """`numpy` stands in for NumPy's function of that name."""
        try:
            expected = (numpy or getattr(np, name))(*side_of(arguments, "values"))
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            raise UnsuitableError from error
        is_list = isinstance(expected, list | tuple)
        require(
            all(np.size(each) <= MOST_ELEMENTS for each in (expected if is_list else [expected]))
        )
        self.log.append(f"{name}{self.describe(arguments)}")
        found = self.heddle.call(name, *side_of(arguments, "remote"))
        for values, remote in zip(
            *((expected, found) if is_list else ([expected], [found])), strict=True
        ):
            pair = Pair(np.array(values), remote)
            self.log[-1] += f" -> #{remote.number}"
            if tolerance is None:
                self.pool.append(pair)
            else:
                self.verify(pair, tolerance * epsilon(pair.dtype) * (1 + np.abs(pair.values)))
        return self.pool[-1]

    # Operands.

    def send(self, values):
        return Pair(values, self.heddle.send(values))

    def new_shape(self):
        while True:
            shape = tuple(
                self.pick(*self.extents) for _ in range(self.pick(0, 1, 1, 2, 2, 2, 3, 3, 4, 7))
            )
            if math.prod(shape) <= MOST_ELEMENTS:
                return shape

    def new(self, shape=None, dtype=None):
        shape = self.new_shape() if shape is None else shape
        dtype = dtype or self.pick(*TYPES, *[np.dtype("f4")] * 4)
        values = np.asarray(self.numbers.integers(-4, 9, shape))
        if dtype.kind == "c":
            values = values + 1j * self.numbers.integers(-3, 4, shape)
        values = np.array(values > 2 if dtype.kind == "b" else values).astype(dtype)
        if dtype.kind == "f" and values.size and self.chance(0.3):
            values.flat[self.numbers.integers(0, values.size, 2)] = self.pick(
                np.nan, np.inf, -np.inf, -0.0
            )
        return self.send(values)

    def partner(self, shape):
        """Something that broadcasts to the shape."""
        fitting = [pair for pair in self.pool if pair.shape == shape[len(shape) - pair.ndim :]]
        if fitting and self.chance(0.4):
            return self.pick(*fitting)
        if self.chance(0.25):
            return self.pick(True, 0, 1, 2, 3, -2, 0.5, -1.0, float("nan"))
        own = tuple(extent if self.chance(0.8) else 1 for extent in shape[self.pick(0, 0, 1) :])
        if len(own) > 1 and self.chance(0.3):
            return self.call("matrix_transpose", self.new((*own[:-2], own[-1], own[-2])))
        return self.new(own)

    def axis(self, x):
        require(x.ndim > 0)
        return self.random.randrange(-x.ndim, x.ndim)

    def axes(self, x):
        return self.pick(
            None, *[tuple(self.random.sample(range(x.ndim), self.random.randint(0, x.ndim)))] * 2
        )

    def indices(self, extent, shape):
        require(extent > 0)
        return self.send(
            np.asarray(self.numbers.integers(-extent, extent, shape, self.pick("i4", "i8")))
        )

    def subscripts(self, x):
        chosen, axis = [], 0
        picked = self.pick((), (2,), (3,), (2, 3))
        while axis < x.ndim and self.chance(0.85):
            extent, kind = x.shape[axis], self.random.random()
            axis += 1
            if kind < 0.5:
                ends = [
                    self.pick(None, None, self.random.randint(-extent - 1, extent + 1))
                    for _ in "ab"
                ]
                chosen.append(slice(*ends, self.pick(None, None, 1, 2, -1, -3)))
            elif kind < 0.65 and extent:
                chosen.append(self.random.randrange(-extent, extent))
            elif kind < 0.78:
                chosen.append(self.indices(extent, picked[self.pick(0, 1) :]))
            elif kind < 0.88:
                covered = x.shape[axis - 1 : axis + self.pick(-1, 0, 0, 1)]
                chosen.append(self.new(covered, np.dtype(bool)))
                axis += len(covered) - 1
            elif kind < 0.94 or Ellipsis in chosen:
                chosen.append(None)
                axis -= 1
            else:
                chosen += [Ellipsis, self.pick(slice(None, None, -1), 0)]
                break
        return tuple(chosen)

    # Statements.

    def do_create(self, x):
        count = self.pick(*self.extents)
        self.pick(
            lambda: self.pool.append(self.new()),
            lambda: self.call("full", x.shape, 3, self.pick(*TYPES)),
            lambda: self.call("arange", self.pick(-2, 0, 1.5), count, self.pick(1, 3, -1, 0.25)),
            lambda: self.call("eye", min(count, 600), 5, self.pick(-1, 0, 2), self.pick(*TYPES)),
            lambda: self.call(
                "linspace",
                -1,
                3.5,
                count,
                {"endpoint": self.chance()},
                numpy=lambda *given: np.linspace(*given[:3], **given[3]),
                tolerance=2,
            ),
            lambda: (
                require(x.ndim > 1) or self.call(self.pick("tril", "triu"), x, self.pick(-1, 0, 2))
            ),
            lambda: self.call(
                "meshgrid",
                [self.new((3,)), self.new((count,))],
                0,
                numpy=lambda xs, _: np.meshgrid(*xs),
            ),
        )()

    def do_unary(self, x):
        name = self.pick(
            *"negative abs floor sign square real imag isnan logical_not bitwise_invert".split()
        )
        require(
            x.dtype.kind != "c"
            or name not in ("abs", "sign")
            and is_tame(x.values * x.values)
            and np.isfinite(x.values).all()
        )
        self.call(name, x)

    def do_rounded(self, x):
        require(x.dtype.kind != "c")
        self.call(self.pick("exp", "log", "tanh", "sin", "atan"), x, tolerance=4)

    def do_astype(self, x):
        target = self.pick(*TYPES)
        require(x.dtype.kind != "c" or target.kind == "c")
        require(
            not is_floating(x.dtype)
            or target.kind not in "iu"
            or ((x.values >= 0) & (x.values < 100)).all()
        )
        self.call("astype", x, target)

    def do_binary(self, x):
        name = self.pick(
            *"add add subtract multiply multiply divide floor_divide remainder".split(),
            *"maximum minimum less equal logical_or bitwise_xor".split(),
        )
        operands = [x, self.partner(x.shape)][:: self.pick(1, -1)]
        values = side_of(operands, "values")
        if np.result_type(*values).kind == "c":
            require(name in ("add", "subtract", "multiply", "equal"))
            require(
                all(is_tame(np.asarray(each), 0.1) and np.isfinite(each).all() for each in values)
            )
        # The sign of a zero maximum is not settled.
        require(
            name not in ("divide", "floor_divide")
            or not is_floating(np.result_type(values[1]))
            or np.all(values[1] != 0)
        )
        self.call(name, *operands)

    def do_where(self, x):
        if self.chance() or x.dtype.kind not in "if":
            other = self.partner(x.shape)
            require(other != -2 or x.dtype.kind != "u")  # NumPy wraps it here, and nowhere else.
            self.call("where", self.new(x.shape[-1:], np.dtype(bool)), x, other)
        else:
            self.call("clip", x, self.pick(None, -1), self.pick(2, 5))

    def do_index(self, x):
        self.call("get", x, self.subscripts(x), numpy=lambda values, chosen: values[chosen])

    def do_assign(self, x):
        chosen = self.subscripts(x)
        place = side_of(chosen, "values")
        try:
            values = self.partner(x.values[place].shape)
            given = np.asarray(side_of(values, "values"))
            require(np.can_cast(given.dtype, x.dtype, "same_kind") and np.isfinite(given).all())
            updated = x.values.copy()
            name = self.pick("set", "set", "increase")
            if name == "set":
                updated[place] = side_of(values, "values")
            else:
                part = np.array(updated[place])
                part += side_of(values, "values")
                updated[place] = part
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            raise UnsuitableError from error
        self.log.append(f"{name}{self.describe([x, chosen, values])}")
        self.heddle.call(name, *side_of([x, chosen, values], "remote"))
        x.values = updated

    def do_reshape(self, x):
        factors = [
            part
            for extent in x.shape
            for part in ((2, extent // 2) if extent % 2 == 0 else (extent,))
        ]
        if self.chance(0.3):
            self.random.shuffle(factors)
        shape = [1] * self.pick(0, 0, 1)
        for factor in factors:
            shape = (
                [*shape[:-1], shape[-1] * factor] if shape and self.chance() else [*shape, factor]
            )
        self.call("reshape", x, shape)

    def do_rearrange(self, x):
        self.pick(
            lambda: self.call("permute_dims", x, self.random.sample(range(x.ndim), x.ndim)),
            lambda: self.call("moveaxis", x, self.axis(x), self.axis(x)),
            lambda: self.call("flip", x, self.axes(x)),
            lambda: self.call("expand_dims", x, self.random.randint(-x.ndim - 1, x.ndim)),
            lambda: self.call("squeeze", x, None),
            lambda: self.call(
                "broadcast_to", x, (2, *(3 if extent == 1 else extent for extent in x.shape))
            ),
        )()

    def do_copy_around(self, x):
        axis = self.axis(x)
        counts = self.send(self.numbers.integers(0, 3, x.shape[axis]))
        self.pick(
            lambda: self.call(
                "concat",
                [x, self.new(x.shape), x],
                self.pick(None, axis),
                numpy=lambda xs, along: np.concat(xs, axis=along),
            ),
            lambda: self.call("stack", [x, self.new(x.shape)], axis),
            lambda: (
                require(0 < x.shape[axis] < 4)
                or self.call("unstack", x, axis, numpy=lambda y, along: np.unstack(y, axis=along))
            ),
            lambda: self.call("roll", x, [self.pick(-9, 1, 2)], self.pick(None, axis)),
            lambda: self.call("tile", x, self.pick([2], [2, 1], [1, 0, 2])),
            lambda: self.call("repeat", x, self.pick(0, 2), self.pick(None, axis)),
            lambda: self.call("repeat", x, counts, axis),
            lambda: self.call("take", x, self.indices(x.shape[axis], (4,)), axis),
            lambda: self.call("take_along_axis", x, self.indices(x.shape[axis], x.shape), axis),
        )()

    def reduce(self, name, x, options, tolerance=None):
        def numpy(values, options):
            # NumPy adds halves one by one along all but the last axis.
            if values.dtype == np.float16 and name in (
                "sum",
                "prod",
                "mean",
                "var",
                "std",
                "cumulative_sum",
                "cumulative_prod",
            ):
                return getattr(np, name)(values.astype(np.float64), **options).astype(np.float16)
            if tolerance and is_floating(values.dtype):
                result = getattr(np, name)(
                    values.astype(np.result_type(values, np.float64)), **options
                )
                return result.astype(getattr(np, name)(values, **options).dtype)
            return getattr(np, name)(values, **options)

        require(is_tame(x.values))
        require(
            x.dtype.kind != "c"
            or (name not in ("min", "max", "argmin", "argmax") and np.isfinite(x.values).all())
        )
        if "prod" in name and is_floating(x.dtype):
            require(np.prod(np.maximum(np.abs(x.values.astype(np.complex128)), 1)) < 2000)
        return self.call(name, x, options, numpy=numpy, tolerance=tolerance)

    def do_reduce(self, x):
        options = {"axis": self.axes(x), "keepdims": self.chance()}
        name = self.pick(
            *"sum sum sum prod min max all any count_nonzero argmin argmax mean var std".split()
        )
        if name.startswith("arg"):
            options["axis"] = self.pick(None, self.axis(x))
        if name in ("var", "std"):
            options["correction"] = self.pick(0, 1)
        is_rounded = name in ("mean", "var", "std")
        require(
            not is_rounded
            or not x.values.size
            or np.abs(np.nan_to_num(x.values, posinf=0, neginf=0).astype(np.complex128)).max() < 300
        )
        self.reduce(
            name,
            x,
            options,
            300 if is_rounded and x.dtype != np.float16 else 2 if is_rounded else None,
        )

    def do_broadcast_total(self, x):
        require(x.dtype.kind != "b")
        axes = self.pick(self.axes(x), self.axis(x), -1)
        self.call(
            "subtract", x, self.reduce(self.pick("sum", "max"), x, {"axis": axes, "keepdims": True})
        )

    def do_scan(self, x):
        options = {"axis": self.axis(x)}
        if self.chance(0.25):
            self.call(
                "diff",
                x,
                options | {"n": self.pick(1, 2, 4)},
                numpy=lambda y, given: np.diff(y, **given),
            )
        else:
            name = self.pick("cumulative_sum", "cumulative_sum", "cumulative_prod")
            self.reduce(name, x, options | {"include_initial": self.chance(0.3)})

    def do_sort(self, x):
        require(x.dtype.kind != "c" or np.isfinite(x.values).all())
        options = {"axis": self.axis(x), "descending": self.chance(0.3)}
        if self.chance():
            self.call("argsort", x, options, numpy=lambda y, given: stable_order(y, **given))
        else:
            self.call(
                "sort",
                x,
                options,
                numpy=lambda y, given: np.take_along_axis(
                    y, stable_order(y, **given), given["axis"]
                ),
            )

    def do_search(self, x):
        require(x.dtype.kind != "c" or np.isfinite(x.values).all())
        table = self.send(np.sort(self.new((self.pick(*self.extents),), x.dtype).values))
        self.pick(
            lambda: self.call("nonzero", x),
            lambda: self.call(
                "unique_all", x, numpy=lambda y: np.unique(y, True, True, True, equal_nan=False)
            ),
            lambda: self.call(
                "isin",
                x,
                table,
                self.chance(),
                numpy=lambda y, members, invert: np.isin(y, members, invert=invert),
            ),
            lambda: (
                require(x.dtype.kind != "c")
                or self.call(
                    "searchsorted",
                    table,
                    x,
                    self.pick(0, 1),
                    None,
                    numpy=lambda row, y, side, _: np.searchsorted(row, y, ("left", "right")[side]),
                )
            ),
        )()

    def do_multiply_matrices(self, x):
        require(
            x.ndim > 0
            and x.dtype != np.float16
            and is_tame(x.values, 100)
            and np.isfinite(x.values).all()
        )
        depth, width = x.shape[-1], self.pick(1, 2, 35)
        other = self.new(
            self.pick((depth,), (depth, width), (*x.shape[:-2], depth, width)), x.dtype
        )
        require(np.isfinite(other.values).all())
        self.pick(
            lambda: self.call("matmul", x, other),
            lambda: self.call("matmul", x, other),
            lambda: (
                require(x.ndim > 1) or self.call("matmul", self.call("matrix_transpose", x), x)
                if depth < 600 and is_tame(x.values * x.values)
                else None
            ),
            lambda: self.call(
                "tensordot",
                x,
                other,
                [-1],
                [max(other.ndim - 2, 0)],
                numpy=lambda y, z, *axes: np.tensordot(y, z, axes),
            ),
            lambda: (
                require(other.ndim == 1)
                or self.call("vecdot", x, other, -1, numpy=lambda y, z, _: np.vecdot(y, z))
            ),
        )()
