"""The inputs of a sweep that are launches, or functions from parameters to a launch.

`sim` plans the sweep over a stand-in workload that declares the function's parameters. Each point
then gets a workload of its own, whose results become the point's file.
"""

from __future__ import annotations

import functools
import inspect
import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ._build import Candidate
from ._errors import InputError, refusal
from ._files import write_whole
from ._launch import Launch, is_launch
from ._run import one_or_more
from ._trial import rank
from ._workload import Plan, as_yaml, named_by, source_file, store, workload_of

Point = dict[str, Any]  # as `sim sweep --pending` lists it


class LaunchInputs:
    def __init__(self, plan: Mapping[str, Any], folder: Path) -> None:
        self._sweep = folder
        self._folder = folder / "launches"
        self._makers: dict[str, Callable[..., Any]] = {}  # by the path of the stand-in
        self._records: dict[str, list[Path]] = {}  # of each candidate, by the point's file
        self._users_code = threading.Lock()
        self._named = list(_params_named(plan))
        self.plan = {
            **plan,
            "inputs": [self._stand_in(entry) for entry in one_or_more(plan["inputs"])],
        }

    def forget_points(self) -> None:
        """They are copies. `sim` would take them for another's results, and number new ones."""
        try:
            names = {entry["name"] for entry in self.plan["inputs"] if self._is_ours(entry)}
            for point in json.loads((self._sweep / "sweep.json").read_bytes())["points"]:
                if point["input"] in names:
                    (self._sweep / "points" / Path(point["file"]).name).unlink(missing_ok=True)
        except (OSError, ValueError, LookupError, TypeError):
            pass  # there is no earlier sweep, or `sim` will say what is wrong with it

    def compiled(self, points: list[Point], jobs: int, retry: bool) -> list[Point]:
        """The commands to run in place of these points'. Ours write their own files."""
        pool = ThreadPoolExecutor(jobs)
        try:
            each = pool.map(functools.partial(self._commands, retry=retry), points)
            return list({tuple(p["command"]): p for some in each for p in some}.values())
        finally:
            pool.shutdown(cancel_futures=True)

    def gather(self, lost: Sequence[Point]) -> None:
        unfinished = {Path(point["command"][-1]) for point in lost}
        for file, records in self._records.items():
            if unfinished.isdisjoint(records):
                texts = [record.read_bytes() for record in records]
                best = min(texts, key=lambda text: rank(json.loads(text)))
                # A place in a workload that the user did not write would only hide the reason.
                place = rb'(?<=\n  "message": ")[^"]*/launch-[0-9a-f]+\.yaml(:\d+)*: (error: )?'
                write_whole(Path(file), re.sub(place, b"", best))

    def _is_ours(self, entry: Any) -> bool:
        return isinstance(entry, Mapping) and entry.get("input") in self._makers

    def _stand_in(self, given: Any) -> Any:
        entry = dict(given) if isinstance(given, Mapping) else {"input": given}
        source: Any = entry.get("input")
        if not is_launch(entry):
            return given
        if hasattr(source, "__getitem__"):
            raise refusal("a kernel alone is no input", "wrap it in warpsim.Launch", "sweep")
        maker = (lambda: source) if isinstance(source, Launch) else source
        declared: list[str] = []
        for name, parameter in inspect.signature(maker).parameters.items():
            declared += self._named if parameter.kind is parameter.VAR_KEYWORD else [name]
        title = getattr(source, "__name__", "launch").strip("<>")
        text = as_yaml({"params": dict.fromkeys(declared, 0), "launches": [{"kernel": title}]})
        try:
            file = str(store(self._folder, f"input{len(self._makers)}", ".yaml", text))
        except OSError as error:
            raise refusal(f"cannot write here: {error.strerror}", place=str(self._sweep)) from None
        self._makers[file] = maker
        return {"name": title, **entry, "input": file}

    def _commands(self, point: Point, retry: bool) -> list[Point]:
        sim, verb, config, stand_in, *given = point["command"]
        if stand_in not in self._makers:
            return [point]
        words, params = _without_params(given)
        try:
            with self._users_code:
                made = self._makers[stand_in](**params)
            if not isinstance(made, Launch):
                raise TypeError(f"a sweep's input must return a warpsim.Launch, not {made!r}")
            files = [self._workload(one, made._plan) for one in made._candidates(config, words)]
        except InputError as error:
            files = [self._refused(error)]
        commands = [[sim, verb, config, str(file), *words] for file in files]
        records = [
            named_by(self._folder, "results", ".json", json.dumps(command[2:]).encode())
            for command in commands
        ]
        for record in records:
            if retry and record.exists() and json.loads(record.read_bytes())["status"] == "timeout":
                record.unlink()
        self._records[point["file"]] = records
        return [{"command": [*c, "-o", str(r)]} for c, r in zip(commands, records, strict=True)]

    def _workload(self, candidate: Candidate, plan: Plan) -> Path:
        try:
            build = candidate.build()
            workload = workload_of(build, plan, source_file(build, self._folder), self._folder)
            text = as_yaml({"description": json.dumps(build.compiled), **workload}, self._folder)
        except InputError as error:
            return self._refused(error)
        return store(self._folder, "launch", ".yaml", text)

    def _refused(self, error: InputError) -> Path:
        """`sim` makes the record of an invalid point, so this is a workload that it refuses."""
        lines = [line.strip() for line in str(error).partition("error: ")[2].splitlines()]
        message = " ".join(lines if len(lines) <= 2 else [lines[0], lines[-1]])
        require = [{"condition": 0, "message": message.replace("${", "$ {")}]
        return store(
            self._folder, "launch", ".yaml", as_yaml({"require": require, "launches": [0]})
        )


def _params_named(part: Any) -> Iterator[str]:
    """Anywhere in a plan, whose mistakes are left for `sim` to find."""
    if isinstance(part, Mapping):
        if isinstance(part.get("params"), Mapping):
            yield from part["params"]
        part = list(part.values())
    for item in part if isinstance(part, list | tuple) else ():
        yield from _params_named(item)


def _without_params(given: Sequence[str]) -> tuple[list[str], dict[str, object]]:
    words: list[str] = []
    params: dict[str, object] = {}
    remaining = iter(given)
    for word in remaining:
        if word != "--param":
            words.append(word)
            continue
        name, _, text = next(remaining).partition("=")
        try:
            params[name] = json.loads(text)
        except ValueError:
            params[name] = text
    return words, params
