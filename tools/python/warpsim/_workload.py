"""Writes the workload that launches a build, with its source and data."""

from __future__ import annotations

import copy
import hashlib
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ._build import Build
from ._errors import refusal
from ._files import write_whole
from ._memory import Array, Buffer, as_array, in_device_order
from ._run import plain

ELEMENT_TYPES = {
    **{f"{kind}{bits}": f"{kind[0]}{bits}" for kind in ("uint", "float") for bits in (16, 32, 64)},
    **{f"int{bits}": f"s{bits}" for bits in (8, 16, 32, 64)},
    "uint8": "u8",
    "bool": "u8",
    "bfloat16": "bf16",
    "float8_e4m3fn": "e4m3",
    "float8_e5m2": "e5m2",
}


@dataclass(frozen=True)
class Plan:
    """What a launch asks for, whatever its kernel is written in."""

    repeat: int = 1
    expect: Sequence[tuple[object, object]] = ()  # an array among the arguments, and its values
    rtol: float = 0
    atol: float = 0


def named_by(folder: Path, stem: str, suffix: str, contents: bytes) -> Path:
    return folder / f"{stem}-{hashlib.sha256(contents).hexdigest()[:16]}{suffix}"


def store(folder: Path, stem: str, suffix: str, contents: bytes) -> Path:
    """The file is named by its contents, so launches share it and a change is never missed."""
    file = named_by(folder, stem, suffix, contents)
    if not file.exists() or file.read_bytes() != contents:
        write_whole(file, contents)
    return file


def as_yaml(workload: Mapping[str, object], folder: Path | None = None) -> bytes:
    """For a file in `folder`, whose other files it then names by themselves."""
    text = json.dumps(plain(workload), ensure_ascii=False)  # JSON is YAML
    if folder is not None:
        text = text.replace(json.dumps(f"{folder}/", ensure_ascii=False)[:-1], '"./')
    return text.encode()


def source_file(build: Build, folder: Path) -> Path:
    if isinstance(build.source, Path):
        return build.source
    text = build.source.encode()
    if not re.search(r"^\s*\.version\s", build.source, re.MULTILINE):
        return store(folder, "kernel", ".cu", text)
    return store(folder, build.name[:100] if build.compiled else "kernel", ".ptx", text)


def workload_of(build: Build, plan: Plan, source: Path, folder: Path) -> dict[str, object]:
    """Stores the data in `folder`."""
    memory = build.memory
    expected = _expected(build, plan)

    def entry(contents: bytes, dtype: np.dtype[Any]) -> dict[str, object]:
        return {
            "type": ELEMENT_TYPES[dtype.name],
            "count": len(contents) // dtype.itemsize,
            "init": {"file": store(folder, "data", ".bin", contents)},
        }

    def element(name: str) -> np.dtype[Any]:  # only a check needs to know more than bytes
        return expected[name][0] if name in expected else np.dtype(np.uint8)

    def argument(value: object) -> object:
        if isinstance(value, list):
            return list(map(argument, value))
        if not isinstance(value, np.ndarray):
            return value
        name, offset = memory.locate(value)
        elements, rest = divmod(offset, element(name).itemsize)
        if rest:
            raise refusal(f"an argument starts inside an element of '{name}', which is checked")
        return f"{name} + {elements}" if elements else name

    tolerances = {"rtol": plan.rtol, "atol": plan.atol}
    return {
        "ptx" if source.suffix == ".ptx" else "cuda": source,
        **build.keys,
        "launches": [
            {
                "kernel": build.name,
                "grid": build.grid,
                "block": build.block,
                "shared_bytes": build.shared_bytes,
                "repeat": plan.repeat,
                "args": argument(build.args),
            }
        ],
        "buffers": {
            name: entry(buffer.contents(), element(name)) for name, buffer in memory.buffers.items()
        },
        "symbols": {
            name: entry(in_device_order(as_array(name, array)).tobytes(), np.dtype(np.uint8))
            for name, array in build.symbols.items()
        },
        "expect": {
            name: {"file": store(folder, "data", ".bin", contents), **tolerances}
            for name, (_, contents) in expected.items()
        },
    }


def _expected(build: Build, plan: Plan) -> dict[str, tuple[np.dtype[Any], bytes]]:
    """The type and the contents of each checked buffer. What lies round a view must not change."""
    memory = build.memory
    buffers: dict[str, Buffer] = {}
    dtypes: dict[str, np.dtype[Any]] = {}
    listed: set[int] = set()
    for pair in plan.expect:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError("'expect' takes a list of pairs, as in expect=[(c, a @ b)]")
        array: Array = memory.on_device(pair[0])
        if array is pair[0]:
            raise refusal("an array in 'expect' is not among the arguments of the launch")
        name, offset = memory.locate(array)
        dtype = array.real.dtype if array.dtype.kind == "c" else array.dtype
        if dtype.name not in ELEMENT_TYPES or dtypes.setdefault(name, dtype) != dtype:
            raise refusal(f"'{name}' cannot be checked as {array.dtype}")
        if name not in buffers:
            buffers[name] = copy.deepcopy(memory.buffers[name])
        try:
            values = as_array(name, pair[1]) if hasattr(pair[1], "__dlpack__") else pair[1]
            view = buffers[name].view(array, offset)
            earlier = view.copy() if id(pair[0]) in listed else None
            view[...] = values
        except (TypeError, ValueError, OverflowError) as error:
            raise refusal(f"the values expected of '{name}' do not fit it: {error}") from None
        listed.add(id(pair[0]))
        if earlier is not None and earlier.tobytes() != view.tobytes():
            raise refusal(f"'expect' lists '{name}' twice, with different values")
        if dtype.kind in "iub" and np.any(view != np.asarray(values)):
            text = f"the values expected of '{name}' were wrapped or cut to fit {dtype}"
            warnings.warn(text, stacklevel=2)
    return {name: (dtypes[name], buffer.contents()) for name, buffer in buffers.items()}
