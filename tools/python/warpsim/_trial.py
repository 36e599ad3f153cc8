"""Simulates builds: one, or each config of an autotuned kernel."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._build import Build, Candidate
from ._errors import InputError
from ._files import check_writable
from ._program import StrPath, cache_folder
from ._result import Result
from ._run import RunOptions, run
from ._workload import Plan, as_yaml, source_file, workload_of

FINISHED = ("ok", "truncated")


@dataclass
class Trial:
    """A run. The build's memory holds what it left."""

    build: Build
    members: dict[str, Any]  # of the results
    report: str
    printed: str  # by the kernel

    def result(self) -> Result:
        return Result(self.members, self.report + _compiler_note(self.members))


def simulate(config: StrPath, build: Build, plan: Plan, options: RunOptions) -> Trial:
    with tempfile.TemporaryDirectory(prefix="warpsim-") as temporary:
        folder = Path(temporary)
        home = _lasting_folder(folder)
        # Errors name lines of compiled PTX, so it is kept. CUDA is kept for its compiler's cache.
        is_users_ptx = not build.compiled and re.search(r"(?m)^\s*\.version\s", str(build.source))
        source = source_file(build, folder if is_users_ptx else home)
        dumps = {name: folder / f"{name}.out" for name in build.memory.buffers}
        with tempfile.NamedTemporaryFile(suffix=".yaml", dir=home) as file:
            file.write(as_yaml(workload_of(build, plan, source, folder)))
            file.flush()

            def tidy(text: str) -> str:  # the user never saw these files
                text = re.sub(re.escape(file.name) + r"(:\d+)*", "launch", text)
                return text.replace(f"{folder}/{source.name}", "kernel.ptx")

            try:
                done = run(config, file.name, dump=dumps, check=False, **options)
            except InputError as error:
                raise InputError(tidy(str(error))) from None
        for name, dump in dumps.items():
            build.memory.buffers[name].fill(dump.read_bytes())
    members = {**done.to_dict(), "input": build.name, "message": tidy(done.message)}
    if build.compiled:
        members["compiled"] = {**build.compiled, "ptx": str(source)}
    printed, report = _split(str(done), file.name)
    return Trial(build, members, build.name + report, printed)


def tune(
    config: StrPath, candidates: Sequence[Candidate], plan: Plan, options: RunOptions
) -> tuple[Candidate, Trial]:
    """Runs each from the same arrays. The trial's results list how they all did."""

    def attempt(candidate: Candidate) -> Trial | InputError:
        try:
            return simulate(config, candidate.build(), plan, options)
        except InputError as error:
            return error

    best: tuple[Candidate, Trial] | None = None
    table: list[dict[str, Any]] = []
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        for candidate, trial in zip(candidates, pool.map(attempt, candidates), strict=True):
            row = {"config": candidate.config, "status": "invalid", "time_us": None}
            if isinstance(trial, InputError):
                table.append({**row, "message": str(trial)})
                continue
            row |= {name: trial.members[name] for name in ("status", "message")}
            table.append({**row, "time_us": trial.members["total"]["time_us"]})
            if best is None or rank(trial.members) < rank(best[1].members):
                best = candidate, trial
    finally:
        pool.shutdown(cancel_futures=True)
    if best is None:
        raise InputError(table[0]["message"])
    best[1].members["autotune"] = {"best": best[0].config, "tried": table}
    return best


def rank(members: Any) -> tuple[int, float]:
    """Least for the run that an autotuned kernel reports: a failure first, as it must be seen."""
    status = members["status"]
    if status in FINISHED:
        return 1 + FINISHED.index(status), members["total"]["time_us"] or 0
    return (3 if status in ("invalid", "timeout") else 0), 0


def _split(output: str, workload: str) -> tuple[str, str]:
    """Round the workload's path, with which the report starts. Its middle may be left out."""
    printed, name, report = output.rpartition(Path(workload).name)
    if (printed + name).endswith(workload):
        return (printed + name).removesuffix(workload), report
    printed = printed.rpartition("...")[0]
    starts = (workload[:length] for length in range(len(workload), -1, -1))
    return printed.removesuffix(next(filter(printed.endswith, starts))), report


def _compiler_note(members: dict[str, Any]) -> str:
    if "compiled" not in members:
        return ""
    note = "\n\nCompiled by {compiler} for {target}.".format(**members["compiled"])
    if "autotune" in members:
        best, tried = members["autotune"]["best"], members["autotune"]["tried"]
        ran = sum(row["status"] != "invalid" for row in tried)
        chosen = ", ".join(f"{name}={value}" for name, value in best.items())
        note += f" Autotuned over {ran} of {len(tried)} configs: {chosen}."
    return note


def _lasting_folder(fallback: Path) -> Path:
    """Compiled PTX is reused only for a workload and a source in the same place as before."""
    try:
        folder = cache_folder("launches")
        check_writable(folder / "launch.yaml")
    except (OSError, RuntimeError):
        return fallback
    return folder
