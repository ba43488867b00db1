"""Files that NumPy writes or reads."""

import tempfile
import unittest
from pathlib import Path

from oracle import BFLOAT16, TYPES, WithHeddle, np


class Files(WithHeddle):
    def setUp(self):
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "an array.npy"

    def test_each_type_order_and_endianness(self):
        for dtype in TYPES:
            values = (np.arange(24).reshape(4, 3, 2) * (1 + 2j if dtype.kind == "c" else 1)).astype(
                dtype
            )
            for order, ends in (("C", "<"), ("F", ">"), ("C", ">")):
                with self.subTest(dtype=dtype, order=order, ends=ends):
                    np.save(self.path, values.astype(dtype.newbyteorder(ends), order=order))
                    self.assert_agrees(self.heddle.load(self.path, slice(None)), values)
                    self.assert_agrees(self.heddle.load(self.path, slice(3, 0, -2)), values[3:0:-2])
            self.heddle.save(self.path, self.heddle.matrix_transpose(self.heddle.send(values)))
            np.testing.assert_array_equal(np.load(self.path), values.mT, strict=True)

    def test_each_version_and_odd_shapes(self):
        for version, shape in (((1, 0), ()), ((2, 0), (0, 3)), ((3, 0), (1,))):
            values = np.full(shape, 2.5)
            with self.path.open("wb") as file:
                np.lib.format.write_array(file, values, version)
            loaded = self.heddle.load(self.path, slice(None))
            self.assert_agrees(loaded, values)
            self.heddle.save(self.path, loaded)
            np.testing.assert_array_equal(np.load(self.path), values, strict=True)

    def test_bfloat16_is_stored_as_ml_dtypes_stores_it(self):
        values = np.array([1.5, -3], BFLOAT16)
        np.save(self.path, values)
        saved = self.path.read_bytes()
        loaded = self.heddle.load(self.path, slice(None))
        self.assert_agrees(loaded, values)
        self.heddle.save(self.path, loaded)
        self.assertEqual(self.path.read_bytes(), saved)

    def test_rows_beyond_four_gigabytes(self):
        whole = np.lib.format.open_memmap(self.path, "w+", np.int64, (600_000, 1000))
        whole[-2] = np.arange(1000)
        whole.flush()
        self.assert_agrees(self.heddle.load(self.path, slice(-3, None)), whole[-3:])

    def test_text_reads_back_exactly(self):
        values = np.random.default_rng(1).normal(size=(5, 3)) * [1e-310, 1, 1e300]
        values[0] = np.nan, np.inf, -np.inf
        np.savetxt(self.path, values, header="three columns")
        loaded = self.heddle.load_text(self.path)
        self.assert_agrees(loaded, values)
        self.heddle.save_text(self.path, loaded)
        np.testing.assert_array_equal(np.loadtxt(self.path, delimiter=","), values)


if __name__ == "__main__":
    unittest.main()
