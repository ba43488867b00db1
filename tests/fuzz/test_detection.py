"""The runner notices each kind of fault, and the reducer finds its cause."""

import os
import unittest
from pathlib import Path

from generator.kernels import generate
from generator.program import Function, Parameter, Program, Shape, Statement
from reducer import reduce
from runner import HOST, Runner

RUNNER = Runner(Path(os.environ["HEDDLE_COMMAND"]), os.environ["HOST_COMPILER"])


def program_of(seed, *lines):
    kernel = Function("kernel", "", body=[Statement(*lines)])
    out = Parameter("out", "int* out", "launch.output<int>(total, 0)")
    return Program(seed, [Shape((1, 1, 1), (32, 1, 1))], True, kernel, [out])


class Detection(unittest.TestCase):
    def test_each_fault_is_reported_and_the_run_goes_on(self):
        programs = [
            program_of(0, "out[threadIdx.x + 1] = 1;"),
            program_of(1, "out[int(threadIdx.x) - 1] = 1;"),
            program_of(2, "out[threadIdx.x] = 1;"),
            # A race, which lanes in lock-step lose and threads that take turns do not.
            program_of(3, "out[0] += 1;"),
            program_of(4, "#ifdef __CUDACC__", "out[threadIdx.x] = 1;", "#endif", "(void)out;"),
        ]
        failures = RUNNER.check(programs, ["native", HOST])
        self.assertEqual(
            {(failure.seed, failure.symptom) for failure in failures},
            {
                (0, "reference fails"),
                (1, "reference fails"),
                (3, "cpu differs from reference"),
                (4, "plain C++ differs from reference"),
            },
        )

    def test_the_reducer_keeps_only_what_fails(self):
        program = generate(1)
        culprit = Statement("culprit();")
        wrapper = Statement("if (1) {", [Statement("innocent();"), culprit], "}", is_wrapper=True)
        program.kernel.body.insert(1, wrapper)
        reduce(program, lambda candidate: "culprit" in candidate.source())
        self.assertEqual(program.kernel.body, [culprit])

    def test_a_seed_decides_its_program(self):
        self.assertEqual(generate(7).source(), generate(7).source())
        self.assertNotEqual(generate(7).kernel.definition(), generate(8).kernel.definition())


if __name__ == "__main__":
    unittest.main()
