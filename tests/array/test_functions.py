"""Each element-wise function on each type, for ordinary and special values, against NumPy."""

import itertools
import unittest

from oracle import BFLOAT16, TYPES, RefusedError, WithHeddle, epsilon, is_floating, ml_dtypes, np

EXACT = """abs negative positive sign ceil floor round trunc conj real imag isfinite isinf isnan
    signbit logical_not bitwise_invert add subtract floor_divide remainder maximum minimum copysign
    nextafter equal not_equal less less_equal greater greater_equal logical_and logical_or
    logical_xor bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift
    square reciprocal multiply divide sqrt""".split()
ROUNDED = """exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh
    atanh pow atan2 hypot logaddexp""".split()
# NumPy orders complex numbers here, and the standard does not.
ORDERING = "maximum minimum less less_equal greater greater_equal".split()
# Here the standard keeps the type, and NumPy does not.
KEEPS_BOOL = ["round", "conj"]


def samples_of(dtype):
    if dtype.kind == "b":
        return np.array([False, True])
    if not is_floating(dtype):
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        wanted = [low, low + 1, -100, -7, -2, -1, 0, 1, 2, 3, 7, 8, 31, 32, 64, 100, high - 1, high]
        return np.array([each for each in wanted if low <= each <= high], dtype)
    sizes = [0, 1e-3, 0.3, 0.5, 1, 2, 2.5, 9.75, np.inf]
    if dtype.kind == "c":
        parts = [*sizes, *(-float(size) for size in sizes), np.nan]
        return np.array([complex(*pair) for pair in itertools.product(parts, parts)], dtype)
    limits = ml_dtypes.finfo(dtype)
    sizes += [0.1, 1.5, 3, 100, float(limits.smallest_subnormal), float(limits.max)]
    return np.array([*sizes, *(-float(size) for size in sizes), np.nan], dtype)


def reference(name, operands):
    """NumPy's result, computed in more precision where it is not exact."""
    function = getattr(np, name)
    if operands[0].dtype == BFLOAT16 and name != "nextafter":
        result = np.asarray(reference(name, [each.astype(np.float32) for each in operands]))
        return result.astype(BFLOAT16) if result.dtype == np.float32 else result
    if operands[0].dtype.kind == "c" and name in ORDERING:
        raise TypeError
    if operands[0].dtype.kind == "b" and name in KEEPS_BOOL:
        return operands[0]
    result = function(*operands)
    if name == "reciprocal" and not is_floating(result.dtype):
        return np.where(operands[0] == 0, 0, result)  # It is whatever C makes of infinity.
    if name in ROUNDED and result.dtype.kind == "f":
        return function(
            *(each.astype(result.dtype).astype(np.longdouble) for each in operands)
        ).astype(result.dtype)
    return result


class Functions(WithHeddle):
    def operands_for(self, name, dtype):
        samples = samples_of(dtype)
        if getattr(getattr(np, name), "nin", 1) == 1:
            return [samples]
        others = samples[:: 7 if dtype.kind == "c" else 1]
        if name == "pow" and not is_floating(dtype):
            others = np.where(others < 0, ~others, others)
        return [samples[:, None], others]

    def check(self, name, operands, remote, expected):
        is_complex = operands[0].dtype.kind == "c"
        size = np.abs(expected.astype(np.complex128))
        ulps = 0 if name in EXACT and not is_complex else 3
        ignored = False
        if is_complex and name in (
            "pow",
            "divide",
            "reciprocal",
            "expm1",
            "sign",
            "square",
            "multiply",
        ):
            # Nothing settles what these make of infinity.
            ignored = ~np.isfinite(sum(operands)) | ~np.isfinite(expected)
            ulps = 150 if name == "pow" else 4
        if name == "logaddexp" or (is_complex and name in ("log1p", "expm1")):
            size = np.maximum(size, 1)  # Terms cancel.
        floor = (
            float(ml_dtypes.finfo(expected.dtype).smallest_subnormal)
            if is_floating(expected.dtype)
            else 0
        )
        self.assert_agrees(
            remote, expected, ulps * (epsilon(expected.dtype) * size + floor), operands, ignored
        )

    def test_each_function_on_each_type(self):
        for dtype in [*TYPES, BFLOAT16]:
            results = []
            sent = {}
            for name in EXACT + ROUNDED:
                operands = self.operands_for(name, dtype)
                remotes = [
                    sent.setdefault((each.shape, each.tobytes()), self.heddle.send(each))
                    for each in operands
                ]
                with self.subTest(name, dtype=dtype):
                    try:
                        expected = reference(name, operands)
                    except TypeError:
                        self.assertRaisesRegex(RefusedError, name, self.heddle.call, name, *remotes)
                    else:
                        results.append((name, operands, self.heddle.call(name, *remotes), expected))
            self.heddle.eval([remote for _, _, remote, _ in results])
            for name, *rest in results:
                with self.subTest(name, dtype=dtype):
                    self.check(name, *rest)

    def test_promotion(self):
        for left, right in itertools.product(TYPES, TYPES):
            self.assertEqual(self.heddle.result_type(left, right), np.result_type(left, right).name)
        for dtype, scalar in itertools.product(TYPES, (True, 1, 1.5, 1j)):
            values = np.ones(1, dtype)
            self.assertEqual(
                self.heddle.add(self.heddle.send(values), scalar).dtype, (values + scalar).dtype
            )

    def test_conversions(self):
        for source in [*TYPES, BFLOAT16]:
            samples = samples_of(source)
            remote = self.heddle.send(samples)
            targets = [
                each for each in [*TYPES, BFLOAT16] if source.kind != "c" or each.kind in "bc"
            ]
            results = [self.heddle.astype(remote, target) for target in targets]
            self.heddle.eval(results)
            for target, result in zip(targets, results, strict=True):
                is_undefined = False
                if is_floating(source) and target.kind in "iu":
                    whole = np.trunc(samples.astype(np.float64))
                    is_undefined = ~(
                        (whole >= np.iinfo(target).min) & (whole <= np.iinfo(target).max)
                    )
                with self.subTest(source=source, target=target):
                    self.assert_agrees(result, samples.astype(target), 0, [samples], is_undefined)

    def test_integers_of_any_types_compare_exactly(self):
        signed, unsigned = samples_of(np.dtype("i8"))[:, None], samples_of(np.dtype("u8"))
        small = samples_of(np.dtype("u1"))
        pairs = [(signed, unsigned), (unsigned, signed), (small, 300), (-1, small), (unsigned, -1)]
        for name, pair in itertools.product(("less", "greater_equal", "equal", "not_equal"), pairs):
            remotes = [each if isinstance(each, int) else self.heddle.send(each) for each in pair]
            self.assert_agrees(self.heddle.call(name, *remotes), getattr(np, name)(*pair))


if __name__ == "__main__":
    unittest.main()
