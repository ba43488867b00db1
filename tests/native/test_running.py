"""Faults, threads, copies and scratch memory, as seen from outside a program."""

import json
import unittest

from programs import SUITES, Native
from workspace import HEDDLE

CATCH = r"""
    try {
      heddle::wait();
    } catch (const heddle::Error& error) {
      std::printf("%d|%s|%s:%u\n", error.kind() == heddle::Error::Kind::KernelFault,
                  error.kernel().c_str(), error.file().c_str(), error.line());
    }"""


class Faults(Native):
    def expect_fault(self, statement, *flags):
        self.program(
            f"heddle::forall(5, [=](int i) {{\n{statement};\n}});{CATCH}", "#include <cassert>"
        )
        self.cc("a.cpp", *flags)
        for device in ("cpu", "reference"):
            self.assertRegex(
                self.output("./a.out", HEDDLE_DEVICE=device),
                rf"^1\|loop at .*{self.at('forall')}\|.*{self.at(statement)}$",
            )

    def test_an_assertion_becomes_an_exception(self):
        self.expect_fault("assert(i < 4)")

    def test_so_does_a_bad_address(self):
        self.expect_fault("out.data()[1L << 44] = i")

    def test_views_are_checked_in_debug_builds(self):
        self.expect_fault("out[i] = 1", "-g")

    def test_the_checker_names_the_users_line(self):
        self.program("heddle::forall(5, [=](int i) {\nout[i] = 1; });")
        report = self.refuse(HEDDLE, "check", "a.cpp")
        self.assertRegex(report, f"(?s)out-of-bounds.*{self.at('out[i]')}.*{self.at('buffer(4)')}")


class Resources(Native):
    def test_a_loop_keeps_to_its_workers(self):
        # A local variable's address tells the workers' stacks apart.
        self.program(
            r"""
            heddle::Buffer<std::uintptr_t> places(1000);
            for (const unsigned workers : {2, 0}) {
              heddle::forall(1000, [places = places.view()](int i) {
                unsigned table[8]{};
                for (unsigned step = 0; step < 300'000; ++step) table[table[step % 8] % 8] += step;
                places[i] = reinterpret_cast<std::uintptr_t>(table) + (table[i % 8] == 1);
              }, {.workers = workers, .grain = 1});
              const std::vector all = places.to_vector();
              std::printf("%zu\n", std::set(all.begin(), all.end()).size());
            }""",
            "#include <set>",
        )
        limited, unlimited = map(
            int, self.output(HEDDLE, "run", "a.cpp", HEDDLE_THREADS="6").split()
        )
        self.assertLessEqual(limited, 2)
        self.assertGreater(unlimited, 2)

    def test_a_buffer_stays_on_its_device(self):
        self.program(r"""
            heddle::Buffer<int> values{1, 0, 3, 0}, others{9, 8, 7, 6};
            heddle::forall(4, [to = values.view(), from = others.view()](int i) {
              to[i] = to[i] ? to[i] : from[i];
            });
            for (const int value : values.to_vector()) std::printf("%d ", value);""")
        self.assertEqual(self.output(HEDDLE, "profile", "a.cpp"), "1 8 3 6")
        events = json.loads((self.folder / "heddle-profile.json").read_text())["traceEvents"]
        copies = sorted(event["name"] for event in events if event["name"].startswith("copy"))
        self.assertEqual(copies, ["copy device to host"] + ["copy host to device"] * 2)

    def test_scratch_memory_is_about_the_size_of_the_input(self):
        self.program(
            r"""
            const auto peak = [] {
              rusage usage;
              getrusage(RUSAGE_SELF, &usage);
              return usage.ru_maxrss;
            };
            heddle::Buffer<unsigned> keys(1 << 25), results(keys.shape());
            heddle::fill_uniform(keys, 1);
            heddle::wait();
            const long before = peak();
            heddle::reduce(keys, 0U);
            heddle::inclusive_scan(keys, results);
            heddle::partition(keys, results, [](unsigned key) { return key % 2; });
            std::printf("%ld ", (peak() - before) / 1024);
            heddle::sort(keys);
            heddle::sort(results, [](unsigned left, unsigned right) { return left < right; });
            std::printf("%ld", (peak() - before) / 1024);""",
            "#include <sys/resource.h>",
        )
        without_sorts, with_sorts = map(int, self.output(HEDDLE, "run", "a.cpp").split())
        self.assertLess(without_sorts, 128 * 0.1)
        self.assertLess(with_sorts, 128 * 1.1)


class Suites(Native):
    def test_they_pass_with_two_devices(self):
        self.succeed(SUITES[1], HEDDLE_DEVICE="cpu,reference")
        self.succeed(SUITES[2], "--gtest_filter=*EveryDevice", HEDDLE_DEVICE="cpu,reference")

    def test_the_checker_finds_nothing_in_the_algorithms(self):
        self.succeed(HEDDLE, "check", SUITES[2])


if __name__ == "__main__":
    unittest.main()
