"""Builds generated programs, runs them in each way and compares the results."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from generator.program import Program

HEADERS = ("plain_cpp.h", "dialect.h", "harness.h")
HOST = "host"
"""In place of an instruction set: plain C++, which also traps on most undefined behaviour."""
NEON = "neon"
"""An instruction set whose code runs under qemu-user."""

NEON_FLAGS = ("--target=aarch64-linux-gnu", "-fuse-ld=lld", "-static", "-std=c++20", "-O1", "-w")

HOST_FLAGS = (
    "-x",
    "c++",
    "-std=c++20",
    "-w",
    "-ffp-contract=off",
    "-fsanitize=undefined",
    "-fsanitize-trap=undefined",
)


class Failure(NamedTuple):
    seed: int
    target: str
    """An instruction set, or HOST."""
    symptom: str
    detail: str = ""


class Outcome(NamedTuple):
    digest: str | None
    """None if the case did not finish."""
    error: str = ""


class BuildError(Exception):
    pass


def standalone_source(programs: Sequence[Program]) -> str:
    """One file that needs no other. The programs come last."""
    plain_cpp, dialect, harness = (
        re.sub(
            r'#pragma once\n|#include "dialect.h"\n', "", Path(__file__).with_name(name).read_text()
        )
        for name in HEADERS
    )
    dialect = dialect.replace('#include "plain_cpp.h"\n', plain_cpp)
    return "\n".join([dialect, harness, *(program.source() for program in programs)])


def _execute(command: Sequence[str | Path], settings: dict[str, str]) -> tuple[int, str, str]:
    """Runs a command in a process group of its own, so that no stuck compiler outlives it."""
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("HEDDLE_")
    }
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            command, stdout=output, stderr=errors, env=environment | settings, process_group=0
        )
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        errors.seek(0)
        return process.wait(), output.read(), errors.read()


def _make(command: Sequence[str | Path]) -> None:
    status, _, errors = _execute(command, {})
    if status != 0:
        raise BuildError(errors)


def _build(compiler: Sequence[str | Path], programs: Sequence[Program], executable: Path) -> None:
    source = executable.with_suffix(".cu")
    source.write_text(standalone_source(programs))
    _make([*compiler, source, "-o", executable])


def _run(
    command: Sequence[str | Path], seeds: Sequence[int], settings: dict[str, str]
) -> dict[int, Outcome]:
    """A case that fails ends the process, so another is started for the cases after it."""
    outcomes: dict[int, Outcome] = {}
    while remaining := seeds[len(outcomes) :]:
        status, output, errors = _execute([*command, *map(str, remaining)], settings)
        lines = output.splitlines()
        outcomes |= {int(seed): Outcome(digest) for seed, digest in map(str.split, lines)}
        if status != 0 or len(lines) < len(remaining):
            ending = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            culprit = remaining[min(len(lines), len(remaining) - 1)]
            outcomes[culprit] = Outcome(None, f"{errors}{ending}")
    return outcomes


def _compare(
    target: str, name: str, outcomes: dict[int, Outcome], reference: dict[int, Outcome]
) -> list[Failure]:
    failures = []
    for seed, outcome in outcomes.items():
        if reference[seed].digest is None:
            failures.append(Failure(seed, target, "reference fails", reference[seed].error))
        elif outcome.digest is None:
            failures.append(Failure(seed, target, f"{name} fails", outcome.error))
        elif outcome != reference[seed]:
            failures.append(Failure(seed, target, f"{name} differs from reference"))
    return failures


@dataclass(frozen=True)
class Runner:
    heddle: Path
    host_compiler: str
    is_quick: bool = False

    def check(self, programs: Sequence[Program], targets: Sequence[str]) -> list[Failure]:
        """Builds the programs together, or in halves to find those that do not build."""
        try:
            with tempfile.TemporaryDirectory(prefix="heddle-fuzz-") as folder:
                return self._check_in(Path(folder), programs, targets)
        except BuildError as error:
            if len(programs) == 1:
                return [Failure(programs[0].seed, targets[0], "does not build", str(error))]
            half = len(programs) // 2
            return self.check(programs[:half], targets) + self.check(programs[half:], targets)

    def _check_in(
        self, folder: Path, programs: Sequence[Program], targets: Sequence[str]
    ) -> list[Failure]:
        plain = [program for program in programs if program.runs_on_host and HOST in targets]
        _build([self.heddle, "cc", "-w"], programs, folder / "cuda")
        if plain:
            _build([self.host_compiler, *HOST_FLAGS], plain, folder / "plain")

        def run_on(device: str, instruction_set: str) -> dict[int, Outcome]:
            settings = {
                "HEDDLE_DEVICE": device,
                "HEDDLE_CPU": instruction_set,
                "HEDDLE_STRICT": "1",
                "HEDDLE_THREADS": "2",
                "HEDDLE_TUNE": "never" if self.is_quick else "always",
                "HEDDLE_CACHE": str(folder / "cache"),
            }
            return _run([folder / "cuda"], [program.seed for program in programs], settings)

        failures: list[Failure] = []
        reference: dict[int, Outcome] = {}
        for target in targets:
            if target == NEON:
                # Like AArch64, AVX2 has fused multiplication and no estimate of a reciprocal root.
                emulated = self._run_on_neon(folder, programs)
                failures += _compare(target, "neon", emulated, run_on("reference", "avx2"))
            elif target != HOST:
                reference = run_on("reference", target)
                failures += _compare(target, "cpu", run_on("cpu", target), reference)
        if plain:
            on_host = _run([folder / "plain"], [program.seed for program in plain], {})
            failures += _compare(
                HOST, "plain C++", on_host, reference or run_on("reference", "native")
            )
        return failures

    def _run_on_neon(self, folder: Path, programs: Sequence[Program]) -> dict[int, Outcome]:
        programs = [program for program in programs if program.is_compact]
        kernels = folder / "cuda.o"
        _make([self.heddle, "cc", "-w", "-c", folder / "cuda.cu", "-o", kernels])
        text = ['#include "neon.h"', '#include "harness.h"']
        for program in programs:
            variants = []
            for number, block in enumerate({shape.block for shape in program.shapes}):
                entry, extents = f"entry_{program.seed}_{number}", ",".join(map(str, block))
                choice = ["--kernel", f"seed_{program.seed}::", "--block", extents]
                output = ["--target", NEON, "--emit", folder / entry]
                _make([self.heddle, "explain", kernels, *choice, *output])
                assembly = next((folder / entry).glob("*.s")).read_text()
                (folder / f"{entry}.s").write_text(assembly.replace("heddle_kernel", entry))
                text.append(f'extern "C" heddle::host::BlockEntry {entry};')
                variants.append(f"{{{{{extents}}}, {entry}}}")
            table = f"const Variant variants[] = {{{', '.join(variants)}}};"
            text.append(f"namespace seed_{program.seed} {{ {table} }}")
            text.append(program.source(with_device_code=False))

        (folder / "neon.cpp").write_text("\n".join(text))
        here = Path(__file__).resolve().parent
        inputs = [f"-I{here}", f"-I{here}/../../src", folder / "neon.cpp", *folder.glob("*.s")]
        _make([self.host_compiler, *NEON_FLAGS, *inputs, "-o", folder / NEON])
        return _run(["qemu-aarch64", folder / NEON], [program.seed for program in programs], {})
