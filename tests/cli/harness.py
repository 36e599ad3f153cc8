"""Running `sim` as a user would, and small inputs whose results can be counted by hand."""

import json
import os
import resource
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SIM = os.environ.get("WARPSIM_SIM", str(ROOT / "build/bin/sim"))
PATIENCE = 120  # seconds, only so that a hang fails rather than blocks

INPUTS = {
    # For each of its 2 warps: n FMAs and an exit.
    "fma.trace": """\
.trace 1
.param n 10
.kernel fma grid=1 block=64
  .repeat n i
    fma.rn.f32 %f1, %f1, %f1, %f1
  .end
  exit
.end
""",
    "three.trace": ".trace 1\n"
    + "".join(f".kernel {name} grid=1 block=32\n  exit\n.end\n" for name in "abc"),
    "endless.trace": """\
.trace 1
.kernel endless grid=1000000 block=64
  .repeat 20000 i
    add.f32 %f1, %f1, %f1
  .end
.end
""",
    "stuck.trace": """\
.trace 1
.kernel stuck grid=1 block=64
  .if warp == 0
    bar.sync 0
  .else
    bar.sync 1
  .end
.end
""",
    # Thread i stores i in out[i].
    "count.ptx": """\
.version 7.0
.target sm_80
.address_size 64
.visible .entry count(.param .u64 out) {
  .reg .b32 %r<2>;
  .reg .b64 %rd<4>;
  ld.param.u64 %rd1, [out];
  mov.u32 %r1, %tid.x;
  mul.wide.u32 %rd2, %r1, 4;
  add.s64 %rd3, %rd1, %rd2;
  st.global.u32 [%rd3], %r1;
  ret;
}
""",
    "count.yaml": """\
ptx: count.ptx
params: {threads: 4}
buffers:
  out: {type: u32, count: 4}
launches:
  - {kernel: count, grid: 1, block: threads, args: [out]}
expect:
  out: {values: [0, 1, 2, 3]}
""",
}


def sim(words, status=0, warns=False, **options):
    """Runs `sim` with a string or list of arguments, and checks its exit status."""
    words = words.split() if isinstance(words, str) else words
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run([SIM, *words], text=True, timeout=PATIENCE, check=False, **options)
    assert done.returncode == status, done.stderr
    if status == 0 and not warns and "--verbose" not in words:
        assert done.stderr == ""
    return done


def results(words, status=0):
    return json.loads(sim(words + " --json -", status).stdout)


def without_host(document):
    return {name: value for name, value in document.items() if name != "host"}


def limited(kind, most):
    """For `preexec_fn`."""
    return lambda: resource.setrlimit(kind, (most, most))


def new_files():
    return sorted({path.name for path in Path().iterdir()} - set(INPUTS))
