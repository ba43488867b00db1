import unittest

from client import LETTERS, Columns, OnDevice, WithHandle, call, status_of
from oracle import assert_close, np


class Dense(WithHandle):
    create, destroy = "cusolverDnCreate", "cusolverDnDestroy"

    def info_of(self, name, *arguments):
        info = OnDevice(np.int32(9))
        call("cusolverDn" + name, self.handle, *arguments, info)
        return info.read()

    def solver(self, name, *arguments):
        self.assertEqual(self.info_of(name, *arguments), 0)

    def test_lu_and_cholesky(self):
        for letter, dtype in LETTERS.items():
            a, b = self.noise((7, 7), dtype), self.noise((7, 2), dtype)
            a = a @ a.conj().T + 7 * np.eye(7, dtype=dtype)
            for pivots in (None, OnDevice(np.zeros(7, "i4"))):
                factors, x = Columns(a), Columns(b)
                self.solver(letter + "getrf", 7, 7, *factors.place, None, pivots)
                self.solver(letter + "getrs", 0, 7, 2, *factors.place, pivots, *x.place)
                assert_close(x.read(), np.linalg.solve(a, b))
            factors, x = Columns(a), Columns(b)
            self.solver(letter + "potrf", 1, 7, *factors.place, None, 1)
            self.solver(letter + "potrs", 1, 7, 2, *factors.place, *x.place)
            assert_close(factors.read(), np.linalg.cholesky(a, upper=True) + np.tril(a, -1))
            assert_close(x.read(), np.linalg.solve(a, b))

    def test_qr(self):
        for letter, dtype in LETTERS.items():
            a, kind = self.noise((7, 3), dtype), "un" if letter in "CZ" else "or"
            (q, r), reflectors, c, tau = np.linalg.qr(a), Columns(a), Columns(a), OnDevice(a[0])
            self.solver(letter + "geqrf", 7, 3, *reflectors.place, tau, None, 1)
            self.solver(
                f"{letter}{kind}mqr", 0, 2, 7, 3, 3, *reflectors.place, tau, *c.place, None, 1
            )
            self.solver(f"{letter}{kind}gqr", 7, 3, 3, *reflectors.place, tau, None, 1)
            assert_close(c.read()[:3], r)
            assert_close(reflectors.read(), q)

    def test_singular_values_and_eigenvalues(self):
        for letter, dtype in LETTERS.items():
            a = self.noise((6, 4), dtype)
            values, vh = OnDevice(a[0].real), Columns(a[:4])
            for job, width in (("A", 6), ("S", 4), ("O", 4)):
                given, u = Columns(a), Columns(np.zeros((6, width), dtype))
                self.solver(
                    letter + "gesvd",
                    ord(job),
                    ord("S"),
                    6,
                    4,
                    *given.place,
                    values,
                    *u.place,
                    *vh.place,
                    None,
                    1,
                    None,
                )
                assert_close(
                    (given if job == "O" else u).read()[:, :4] * values.read() @ vh.read(), a
                )
            gram = a.conj().T @ a
            vectors = Columns(np.tril(gram))
            self.solver(
                letter + ("heevd" if letter in "CZ" else "syevd"),
                1,
                0,
                4,
                *vectors.place,
                values,
                None,
                1,
            )
            assert_close(vectors.read() * values.read() @ vectors.read().conj().T, gram)

    def test_failures_are_reported(self):
        a = np.array([[1.0, 2], [2, 4]])
        self.assertEqual(
            self.info_of("Dgetrf", 2, 2, *Columns(a).place, None, OnDevice(np.zeros(2, "i4"))), 2
        )
        self.assertEqual(self.info_of("Dpotrf", 0, 2, *Columns(a).place, None, 1), 2)
        self.assertEqual(
            status_of("cusolverDnDpotrf", self.handle, 0, 2, Columns(a), 1, None, 1, None), 3
        )

    def test_a_bad_argument_leaves_info_alone(self):
        a, b, vector = Columns(np.eye(2)), Columns(np.eye(2)), OnDevice(np.zeros(2))
        narrow = (b, 1)
        for name, *arguments in [
            ("getrs", 0, 2, 2, *a.place, None, *narrow),
            ("potrs", 0, 2, 2, *a.place, *narrow),
            ("geqrf", 2, 2, *a.place, None, None, 1),
            ("orgqr", 2, 2, 2, *narrow, vector, None, 1),
            ("ormqr", 0, 0, 2, 2, 2, *a.place, vector, *narrow, None, 1),
            ("gesvd", *b"AN", 2, 2, *a.place, vector, *narrow, None, 1, None, 1, None),
        ]:
            with self.subTest(name):
                info = OnDevice(np.int32(9))
                self.assertEqual(status_of("cusolverDnD" + name, self.handle, *arguments, info), 3)
                self.assertEqual(info.read(), 9)


if __name__ == "__main__":
    unittest.main()
