"""Running `sim`, and keeping each run's files and results under a hash of all that decides them."""

from __future__ import annotations

import hashlib
import json
import shlex
import struct
import tempfile
import threading
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from warpsim._errors import Error
from warpsim._files import write_whole
from warpsim._program import cache_folder, call, executable
from warpsim._run import assignments

from .rows import ROOT, WORKLOADS

Entry = dict[str, Any]  # of a workload file


@dataclass
class Workload:
    """A workload file. `ptx` names a file of workloads/validation, or is the text of one."""

    ptx: str
    buffers: Mapping[str, Entry]
    launches: list[Entry]
    expect: Mapping[str, Entry] = field(default_factory=dict)
    symbols: Mapping[str, Entry] = field(default_factory=dict)
    untimed: int = 0  # first launches that only prepare data, and leave the caches cold


@dataclass(frozen=True)
class Run:
    command: str
    launches: list[Entry]  # `cycles`, `time_us` and `launch_us` of those that were timed
    program_us: float | None  # with copies and waits
    clocks: list[int]  # the buffer of that name
    seconds: float

    @property
    def last_us(self) -> float:
        return float(self.launches[-1]["time_us"])


def config_file(machine: str) -> Path:
    return ROOT / "configs" / f"{machine}.yaml"


@cache
def _simulator_digest() -> str:
    program = executable().resolve()
    libraries = sorted(program.parent.parent.glob("lib*/libwarpsim.so"))
    try:
        return hashlib.sha256(b"".join(f.read_bytes() for f in [program, *libraries])).hexdigest()
    except OSError as error:
        raise Error(f"cannot read {error.filename}: {error.strerror}") from None


@cache
def _describe(*words: str) -> dict[str, Any]:
    keys = json.loads(call(["describe", *words, "--json", "-"]).stdout)["keys"]
    return {key["name"]: key["value"] for key in keys}


def resolved_keys(machine: str, changes: Mapping[str, object]) -> dict[str, Any]:
    return _describe(str(config_file(machine)), *assignments("--set", changes))


_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def simulate(machine: str, changes: Mapping[str, object], workload: Workload) -> Run:
    """Raises unless the workload runs to its end and gives what it expects."""
    written_out = "\n" in workload.ptx
    ptx_file = Path("kernels.ptx") if written_out else WORKLOADS / workload.ptx
    ptx = workload.ptx if written_out else ptx_file.read_text()
    parts = {name: getattr(workload, name) for name in ("buffers", "symbols", "launches", "expect")}
    document = json.dumps({"ptx": str(ptx_file)} | {k: v for k, v in parts.items() if v}, indent=1)
    words = assignments("--set", changes)
    words += ["--launches", f"{workload.untimed}:"] if workload.untimed else []

    # Inputs outlive a rebuild of the simulator, so a printed command keeps working.
    folder = cache_folder("validate") / _digest(ptx, document)
    command = ["run", str(config_file(machine)), str(folder / "workload.yaml"), *words]
    key = _digest(_simulator_digest(), resolved_keys(machine, {}), words)
    kept = folder / f"{key}.json"
    with _locks[str(kept)]:
        if not kept.exists():
            if written_out:
                write_whole(folder / ptx_file, ptx.encode())
            write_whole(folder / "workload.yaml", document.encode())
            write_whole(kept, json.dumps(_run(command, "clocks" in workload.buffers)).encode())
    return Run(shlex.join([str(executable()), *command]), **json.loads(kept.read_text()))


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _run(command: list[str], has_clocks: bool) -> Entry:
    with tempfile.TemporaryDirectory(prefix="warpsim-") as folder:
        file = Path(folder, "clocks")
        dump = ["--dump", f"clocks={file}"] if has_clocks else []
        results = json.loads(call([*command, *dump, "--json", "-"]).stdout)
        clocks = file.read_bytes() if file.exists() else b""
    if results["status"] != "ok":
        raise Error(f"{results['message']}\n  in: sim {shlex.join(command)}")
    return {
        "launches": [
            {name: launch[name] for name in ("cycles", "time_us", "launch_us")}
            for launch in results["kernels"]
            if launch["timed"]
        ],
        "program_us": (results.get("program") or {}).get("time_us"),
        "clocks": [value for (value,) in struct.iter_unpack("<Q", clocks)],
        "seconds": results["host"]["seconds"],
    }
