"""What compilers make of calls, locks, printf and assert, run from end to end."""

import array
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import results, sim

SOURCES = Path(__file__).parent / "device_code"
THREADS = 64
NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
needs_nvcc = pytest.mark.skipif(NVCC is None, reason="nvcc is not installed")


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """Compiles a source of device_code/ once for each set of flags."""
    folder = tmp_path_factory.mktemp("ptx")

    def compile_once(name, *flags):
        ptx = folder / f"{name}{''.join(flags)}.ptx"
        if not ptx.exists():
            words = [NVCC, "-ptx", "-arch=sm_89", *flags, SOURCES / f"{name}.cu", "-o", ptx]
            subprocess.run(words, check=True)
        return ptx

    return compile_once


def workload(path, kernels, blocks=1, source="ptx"):
    """Each kernel gets THREADS words of its own."""
    lines = [
        f"{source}: {path}",
        f"buffers: {{out: {{type: s32, count: {THREADS * len(kernels)}}}}}",
    ]
    lines.append("launches:")
    for index, kernel in enumerate(kernels):
        shape = f"grid: {blocks}, block: {THREADS}"
        lines.append(f"  - {{kernel: {kernel}, {shape}, args: [out + {THREADS * index}]}}")
    Path("w.yaml").write_text("\n".join(lines))


def words_of(kernels):
    words = array.array("i", Path("out.bin").read_bytes()).tolist()
    return {name: words[THREADS * k : THREADS * (k + 1)] for k, name in enumerate(kernels)}


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def halve(n):
    if n <= 1:
        return 0
    return (1 + 2 * halve(3 * n + 1) % 1000) % 999 if n % 2 else (1 + 3 * halve(n // 2)) % 1000


def frames(callers, depth):
    own = [callers[(i + depth) % 3] + i for i in range(3)]
    return 2 * frames(own, depth - 1) + own[depth % 3] if depth else own[0]


CALLS = {
    "recursion": lambda t: fibonacci(t % 9),
    "mutual": lambda t: halve(t % 9),
    "arrays": lambda t: frames([t, 10, 100], t % 5),
    "pointers": lambda t: [2 * (t % 7), (t % 7) ** 2, fibonacci(t % 7)][t % 3],
    "make_shapes": lambda t: 1,
    "virtuals": lambda t: t * t + 4 * (t % 3),
    "structs": lambda t: 321 + (t - 3) * [0, 10, 110, 111][t % 4] + 1000 * 2 ** (t % 4),
    "variadic": lambda t: sum([t, 20, 300][: t % 4]),
    "allocas": lambda t: sum((k % (1 + t)) ** 2 for k in range(8)),
    "meeting": lambda t: (t ^ 1) * 3 ** (t % 4) % 1001 + THREADS,
}


def values_of(calls):
    return {name: list(map(rule, range(THREADS))) for name, rule in calls.items()}


@needs_nvcc
@pytest.mark.parametrize("flag", ["-lineinfo", "-G"])
@pytest.mark.parametrize("machine", ["teaching", "rtx4090", "rtx4090 --functional"])
def test_every_kind_of_call_gives_each_thread_its_value(compiled, flag, machine):
    workload(compiled("calls", flag), CALLS)
    sim(f"run {machine} w.yaml --dump out=out.bin")
    assert words_of(CALLS) == values_of(CALLS)


@pytest.mark.skipif(shutil.which("clang++") is None, reason="clang is not installed")
def test_so_does_what_clang_writes_without_optimising(monkeypatch):
    calls = {name: rule for name, rule in CALLS.items() if name not in ("variadic", "allocas")}
    workload(SOURCES / "calls.cu", calls, source="flags: [-O0]\ncuda")
    monkeypatch.setenv("WARPSIM_CUDA_COMPILER", "clang++")
    sim("run rtx4090 w.yaml --dump out=out.bin")
    assert words_of(calls) == values_of(calls)


@needs_nvcc
def test_calls_replay_to_the_same_counters_and_recursion_uses_local_memory(compiled):
    workload(compiled("calls", "-lineinfo"), CALLS)
    run = results("record rtx4090 w.yaml -o w.wtrace")
    assert results("run rtx4090 w.wtrace")["total"] == run["total"]
    assert results("run rtx4090 w.yaml --window 1")["total"] == run["total"]
    counters = run["kernels"][0]["counters"]
    assert counters["local.store_sectors"] == counters["local.load_sectors"] > 0
    assert "fibonacci(n - 1)" in sim("run rtx4090 w.yaml --lines").stdout


@needs_nvcc
def test_a_stack_overflow_names_the_line_and_the_key(compiled):
    workload(compiled("calls", "-lineinfo"), ["recursion"])
    message = sim("run rtx4090 w.yaml --set runtime.stack_size=32", status=1).stderr
    assert "calls.cu:10 " in message
    assert "stack overflow" in message
    assert "runtime.stack_size" in message


LOCKS = ["cas_lock", "backoff_lock", "look_first_lock", "ticket_lock", "libcu_lock", "shared_lock"]
WAITS = [*LOCKS, "relay", "producer_and_consumer"]
NO_WAITS = ["split_barrier", "cas_loop", "groups", "two_shuffles"]


@needs_nvcc
@pytest.mark.parametrize(
    "machine", ["rtx4090", "v100 --functional", "rtx4090 --set ptx.lower=false"]
)
def test_lanes_that_wait_for_each_other_finish_from_volta_on(compiled, machine):
    kernels = WAITS + NO_WAITS
    workload(compiled("polls"), kernels, blocks=2)
    sim(f"run {machine} w.yaml --dump out=out.bin")
    counts = {name: words[0] for name, words in words_of(kernels).items()}
    assert counts == dict.fromkeys(kernels, 2 * THREADS)


@needs_nvcc
@pytest.mark.parametrize("kernel", ["cas_lock", "shared_lock", "producer_and_consumer"])
def test_under_the_plain_stack_they_are_a_livelock(compiled, kernel):
    workload(compiled("polls"), [kernel])
    message = sim("run teaching w.yaml", status=1).stderr
    assert "livelock" in message
    assert "--set sm.reconvergence=independent" in message


@needs_nvcc
def test_code_that_waits_for_no_lane_takes_the_same_cycles_under_both_policies(compiled):
    workload(compiled("polls"), NO_WAITS, blocks=2)
    stack = results("run rtx4090 w.yaml --set sm.reconvergence=stack")
    assert results("run rtx4090 w.yaml")["total"] == stack["total"]


EAGER = """\
#include "isa/reconvergence.h"
struct Eager final : warpsim::Reconvergence {
  bool gives_way(const warpsim::PollingLoop&) const override { return true; }
};
const warpsim::Register<warpsim::Reconvergence, Eager> kEager{"my_eager", "at every poll"};
"""


@needs_nvcc
def test_a_plugin_that_gives_way_at_every_poll_splits_a_compare_and_swap_loop(compiled):
    kernels = ["cas_lock", "cas_loop"]
    workload(compiled("polls"), kernels)
    Path("eager.cpp").write_text(EAGER)
    sim("run teaching w.yaml --plugin eager.cpp --set sm.reconvergence=my_eager --dump out=out.bin")
    assert [words[0] for words in words_of(kernels).values()] == [THREADS, 0]


def test_a_malloc_for_each_thread_is_far_slower_than_one_for_each_block():
    per_thread, per_block = results("run rtx4090 device_malloc --param n=1024")["kernels"]
    # Its 32 lanes take turns, so a warp waits for 64 atomics in a row, and a block for only 2.
    assert per_thread["counters"]["global.atomic_requests"] == 2 * 1024
    assert per_block["counters"]["global.atomic_requests"] == 2 * 1024 // 256
    assert per_thread["cycles"] > 4 * per_block["cycles"]


def test_the_window_changes_the_addresses_that_malloc_gives_and_nothing_else():
    # This kernel never touches its blocks, so their addresses reach no cache.
    Path("heap.ptx").write_text(""".version 7.0
.target sm_80
.address_size 64
.extern .func (.param .b64 p) malloc(.param .b64 n);
.extern .func free(.param .b64 p);
.visible .entry k() {
  .reg .b64 %d;
  { .param .b64 n; .param .b64 p; st.param.b64 [n], 16;
    call (p), malloc, (n); ld.param.b64 %d, [p]; }
  { .param .b64 p; st.param.b64 [p], %d; call free, (p); }
  ret;
}
""")
    Path("heap.yaml").write_text("ptx: heap.ptx\nlaunches: [{kernel: k, grid: 8, block: 64}]\n")
    assert results("rtx4090 heap.yaml")["total"] == results("rtx4090 heap.yaml --window 1")["total"]
    assert results("rtx4090 device_malloc --param n=1024 --window 1")["checks"][0]["passed"]


def test_malloc_gives_null_when_the_heap_is_full():
    done = sim("run teaching device_malloc --param n=64 --set runtime.heap_size=256", status=1)
    assert "is -1, expected" in done.stderr


SHARED_HEADER = """\
#include <cstdio>
extern __device__ int total;
extern __constant__ int steps[2];
__device__ int add_steps(int x);
template <int N> __device__ __noinline__ int times(int x) { return N * x; }
template <int N> __global__ void scale() { total *= N; }
void scale_elsewhere();
"""
UNITS = {
    "main.cu": """\
static __device__ __noinline__ int own(int x) { return x + 1; }
__device__ int* pointer = &total;
__global__ void start() { *pointer += add_steps(own(times<2>(steps[0]))); printf("main "); }
int main() {
  start<<<1, 1>>>();
  scale<3><<<1, 1>>>();
  scale_elsewhere();
  int result = 0;
  cudaMemcpyFromSymbol(&result, total, sizeof result);
  printf("%d\\n", result);
}
""",
    "other.cu": """\
__device__ int total = 1000;
__constant__ int steps[2] = {5, 7};
static __device__ __noinline__ int own(int x) { return x + 100; }
__device__ int add_steps(int x) { printf("other "); return own(times<2>(x)) + steps[1]; }
void scale_elsewhere() { scale<3><<<1, 1>>>(); }
""",
}


@needs_nvcc
def test_device_code_of_two_sources_is_linked():
    for name, text in UNITS.items():
        Path(name).write_text(SHARED_HEADER + text)
    flags = ["-rdc=true", "-arch=sm_89", "-cudart", "shared"]
    subprocess.run([NVCC, *flags, *UNITS, "-o", "linked"], check=True)
    expected = (1000 + 2 * (2 * 5 + 1) + 100 + 7) * 3 * 3
    assert sim("exec rtx4090 -- ./linked").stdout.startswith(f"other main {expected}\n")


@pytest.mark.parametrize(
    "second, message",
    [
        (".global .u32 x;", "no unit defines 'x'"),
        (".visible .const .u32 x;", "another state space"),
        (".visible .func x() {}", "something else in an earlier unit"),
        (".visible .global .u32 x; .visible .global .u32 x;", "'x' is defined twice"),
    ],
)
def test_units_that_do_not_fit_together_are_refused(second, message):
    header = ".version 7.0 .target sm_80 .address_size 64\n"
    first = ".extern .global .u32 x; .entry k(.param .u64 out) { st.global.u32 [x], 1; }\n"
    Path("units.ptx").write_text(header + first + header + second)
    workload("units.ptx", ["k"])
    assert message in sim("run teaching w.yaml", status=2).stderr


HELLO = """\
.version 7.0 .target sm_80 .address_size 64
.extern .func (.reg .b32 count) vprintf(.reg .b64 format, .reg .b64 arguments);
.global .b8 text[4] = {104, 105, 10};
.entry hello(.param .u64 out) {
  .reg .b32 count;
  call (count), vprintf, (text, 0);
}
"""


def test_printf_goes_to_standard_output_unless_results_do():
    Path("hello.ptx").write_text(HELLO)
    workload("hello.ptx", ["hello"])
    assert sim("run teaching w.yaml").stdout.startswith("hi\n" * THREADS)
    for flag, first in {"--json": "{", "--csv": "name"}.items():
        done = sim(f"run teaching w.yaml {flag} -", warns=True)
        assert done.stderr == "hi\n" * THREADS
        assert first in done.stdout.splitlines()[0]
    Path("s.yaml").write_text("config: teaching\ninputs: [w.yaml]\n")
    sim("sweep s.yaml -o swept", warns=True)
    assert ",ok," in Path("swept/results.csv").read_text()
