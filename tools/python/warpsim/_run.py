"""`sim run` and `sim describe`."""

from __future__ import annotations

import json
import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from ._errors import Error, InputError, SimulationError
from ._program import StrPath, call, ending, operand
from ._result import Result, load

if TYPE_CHECKING:
    from typing_extensions import Unpack


class RunOptions(TypedDict, total=False):
    """The keyword arguments that `run` and `launch` share. None is the same as leaving one out."""

    set: Mapping[str, object] | None  # config keys
    plugins: Sequence[StrPath] | None
    functional: bool | None
    sample: bool | None
    sample_size: int | None
    max_cycles: int | None
    max_instructions: int | None
    launches: int | str | slice | None  # 3, "1:4" or slice(1, 4)
    host_threads: int | None
    csv: StrPath | None
    html: StrPath | None
    timeline: StrPath | None
    options: Sequence[str] | None  # more words for the command line


def run(
    config: StrPath,
    input: StrPath,
    *,
    params: Mapping[str, object] | None = None,
    dump: Mapping[str, StrPath] | None = None,
    args: Sequence[object] = (),
    flags: Sequence[str] = (),
    check: bool = True,
    **options: Unpack[RunOptions],
) -> Result:
    """Simulates a workload, trace, recording or program on a machine, each given by name or path.

    `params` overrides the input's parameters and `set` the config's keys. `dump` names a file for
    each buffer to save. A CUDA program gets `args`, and nvcc its `flags`. `RunOptions` lists the
    rest.

    Raises InputError for bad input, and SimulationError if the simulated program fails, unless
    `check` is false.
    """
    words = ["run", operand(config), operand(input), *assignments("--param", params)]
    words += assignments("--dump", {name: operand(file) for name, file in (dump or {}).items()})
    words += [f"--flag={flag}" for flag in listed("flags", flags)]
    args = listed("args", args)
    with tempfile.TemporaryDirectory(prefix="warpsim-") as folder:
        file = Path(folder, "results.json")
        words += ["--json", str(file), *option_words(options), "--", *map(str, args)]
        done = call(words, results=file)
        if not file.exists():
            raise Error(ending(done.returncode, done.stderr) + ", and left no results")
        result = Result(load(file).to_dict(), done.stdout)
    if done.returncode != 0 and check:
        raise SimulationError(result.message or done.stderr, result)
    if done.returncode == 0 and done.stderr:
        warnings.warn(done.stderr, stacklevel=2)
    return result


def describe(
    config: StrPath | None = None, *, set: Mapping[str, object] | None = None
) -> dict[str, Any]:
    """The JSON of `sim describe`: what ships, or the `keys` and `counters` of a machine."""
    words = [] if config is None else [operand(config)]
    done = call(["describe", *words, *assignments("--set", set), "--json", "-"])
    if done.stderr:
        warnings.warn(done.stderr, stacklevel=2)
    return dict(json.loads(done.stdout))


def plain(value: object) -> Any:
    """A value in the types that JSON has. It may be made of NumPy values, ranges and paths."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return operand(value)
    if isinstance(value, Mapping):
        return {str(name): plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    raise InputError(f"error: {value!r} is not a number, a text, a list or a dict")


def spelling(value: object) -> str:
    """A value as it is written after --set."""
    value = plain(value)
    if isinstance(value, list):
        return "[" + ", ".join(map(spelling, value)) + "]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def assignments(flag: str, values: Mapping[str, object] | None, prefix: str = "") -> list[str]:
    words: list[str] = []
    for name, value in (values or {}).items():
        if isinstance(value, Mapping):  # nested keys, as in a config file
            words += assignments(flag, value, f"{prefix}{name}.")
        else:
            words += [flag, f"{prefix}{name}={spelling(value)}"]
    return words


def one_or_more(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def listed(name: str, values: Iterable[Any] | None) -> list[Any]:
    if isinstance(values, str | os.PathLike):
        raise TypeError(f"'{name}' takes a list, as in {name}=[{values!r}]")
    return [] if values is None else list(values)


def option_words(options: Mapping[str, Any]) -> list[str]:
    words: list[str] = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name not in RunOptions.__annotations__:
            raise TypeError(f"unexpected keyword argument '{name}'")
        if value is None:
            continue
        if name == "set":
            words += assignments(flag, value)
        elif name == "plugins":
            words += [word for file in listed(name, value) for word in ("--plugin", operand(file))]
        elif name in ("functional", "sample"):
            words += [flag] if value else []
        elif name in ("csv", "html", "timeline"):
            words += [flag, operand(value)]
        elif isinstance(value, slice) and value.step is None:
            words += [flag, f"{value.start or 0}:{'' if value.stop is None else value.stop}"]
        elif name != "options":
            words += [flag, spelling(value)]
    return words + [str(word) for word in listed("options", options.get("options"))]
