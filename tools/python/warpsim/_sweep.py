"""`sim sweep`, here or on an executor. Either way, `sim` lists the points and writes the table."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import subprocess
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ._errors import Error, InputError
from ._files import write_whole
from ._launch import is_launch
from ._program import StrPath, cache_folder, call, ending, operand
from ._run import listed, one_or_more, plain
from ._table import Table

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

    from ._launch_inputs import LaunchInputs, Point

    Loss = tuple[Point, str]  # with the reason

PIPE = "/dev/stdin"


class DaskClient(Protocol):
    def get_executor(self, **options: Any) -> Any: ...


def sweep(
    plan: StrPath | Mapping[str, object],
    output: StrPath | None = None,
    *,
    jobs: int | None = None,
    executor: Executor | DaskClient | None = None,
    plugins: Sequence[StrPath] | None = None,
    options: Sequence[str] | None = None,
) -> Table:
    """Runs a sweep file, or a dict with the same keys, and returns its table.

    `output` is the sweep's folder, by default one in the user's cache. Points that it already holds
    are not run again. The rest run here, `jobs` at a time, or on `executor`: any
    `concurrent.futures.Executor` or Dask client. A point that fails is a row, not an exception.

    An input of a dict may be a `Launch`, or a function that makes one from the point's `params`.
    """
    if jobs is not None and executor is not None:
        raise TypeError("give 'jobs' or 'executor', not both")
    extra = [word for file in listed("plugins", plugins) for word in ("--plugin", operand(file))]
    extra += [str(word) for word in listed("options", options)]
    if output is None:
        identity = json.dumps([str(Path.cwd()), _identity(plan), extra])
        output = cache_folder("sweeps") / hashlib.sha256(identity.encode()).hexdigest()[:16]
    folder = Path(output).absolute()
    launches = None
    if isinstance(plan, Mapping) and any(map(is_launch, one_or_more(plan.get("inputs")))):
        from ._launch_inputs import LaunchInputs

        launches = LaunchInputs(plan, folder)
        plan = launches.plan
    if isinstance(plan, Mapping):  # JSON is YAML, and a pipe's paths start from the current folder
        file, text = PIPE, json.dumps({"title": "sweep", **plain(plan)}, ensure_ascii=False)
    else:
        file, text = operand(plan), ""
    words = ["sweep", file, "-o", str(folder), *extra]
    try:
        if launches is not None:
            launches.forget_points()
            points = _pending(words, text)
            lost = _run_launches(launches, points, jobs, executor, "--retry" in extra)
            said = _merge(folder, lost)
        elif executor is not None:
            said = _merge(folder, _run_on(executor, _pending(words, text)))
        else:
            # The progress bar needs the terminal, so mistakes are then caught in a pass before it.
            show_progress = os.isatty(2) and bool(_pending(words, text))
            words += [] if jobs is None else ["-j", str(jobs)]
            said = call(words, stdin=text, show_progress=show_progress).stderr
    except InputError as error:  # a line and a column mean nothing for a dict
        raise InputError(re.sub(rf"^{PIPE}(:\d+)*", "sweep", str(error))) from None
    for warning in re.findall(r"^warning: (.*)", said, re.MULTILINE):
        warnings.warn(warning, stacklevel=2)
    return Table(folder)


def _pending(words: list[str], text: str) -> list[Point]:
    return list(json.loads(call([*words, "--pending", "-"], stdin=text).stdout)["pending"])


def _run_launches(
    launches: LaunchInputs,
    points: list[Point],
    jobs: int | None,
    engine: Executor | DaskClient | None,
    retry: bool,
) -> list[Loss]:
    from concurrent.futures import ThreadPoolExecutor

    jobs = jobs or len(os.sched_getaffinity(0))
    points = launches.compiled(points, jobs, retry)
    with ThreadPoolExecutor(jobs) as here:
        lost = _run_on(engine or here, points)
    launches.gather([point for point, _ in lost])
    return lost


def _run_on(engine: Executor | DaskClient, points: list[Point]) -> list[Loss]:
    """Saves what each command prints as its point's file, if it has one."""
    from concurrent.futures import as_completed

    # Without pure=False, Dask would answer a repeated command from memory, whatever its files hold.
    executor = engine.get_executor(pure=False) if hasattr(engine, "get_executor") else engine
    # Only the standard library is sent, so workers need `sim` but not this package.
    run_point = functools.partial(subprocess.run, stdin=subprocess.DEVNULL, capture_output=True)
    running: dict[Future[Any], Point] = {}
    lost = []
    try:
        for point in points:
            running[executor.submit(run_point, point["command"])] = point
        for future in as_completed(running):
            point = running.pop(future)
            try:
                done = future.result()
            except Exception as error:  # the worker's, which loses this point alone
                lost.append((point, f"{type(error).__name__}: {error}"))
                continue
            if done.returncode != 0:
                lost.append((point, ending(done.returncode, done.stderr.decode(errors="replace"))))
            elif "file" in point:
                write_whole(Path(point["file"]), done.stdout)
    finally:
        for future in running:
            future.cancel()
    return lost


def _merge(folder: Path, lost: list[Loss]) -> str:
    """Returns what `sim` said of the merged table."""
    merged = call(["sweep", "--merge", "-o", str(folder)])
    if lost:
        raise Error(
            f"the executor could not run {len(lost)} of the points: {lost[0][1].strip()}\n"
            f"  hint: the others are kept in {folder}, and the same call runs only the rest"
        )
    return merged.stderr


def _identity(value: Any) -> Any:
    """A plan, with names in place of its launches, which the points' own files tell apart."""
    if isinstance(value, Mapping):
        return {str(name): _identity(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_identity, value))
    return getattr(value, "__qualname__", "launch") if is_launch(value) else plain(value)
