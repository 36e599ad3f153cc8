"""CUDA programs as nvcc builds them. WARPSIM_CUDA_COMPILER may name another release's nvcc."""

import json
import math
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, sim

NVCC = shutil.which(os.environ.get("WARPSIM_CUDA_COMPILER") or "nvcc") or ""
pytestmark = pytest.mark.skipif(not NVCC.endswith("nvcc"), reason="nvcc is not on the PATH")

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(autouse=True)
def compile_once(folder, tmp_path_factory, monkeypatch):
    shared = tmp_path_factory.getbasetemp() / "programs"
    shared.mkdir(exist_ok=True)
    monkeypatch.chdir(shared)
    monkeypatch.setenv("XDG_CACHE_HOME", str(shared))


def run(topics, options="", status=0, warns=False):
    words = ["rtx4090", str(PROGRAMS / "runtime.cu"), "--set", "sm.count=3", "--json", "out.json"]
    return sim([*words, *options.split(), "--", *topics.split()], status, warns)


def written():
    return json.loads(Path("out.json").read_text())


@pytest.mark.parametrize("options", ["", "--functional"])
@pytest.mark.parametrize("topic", ["copies", "symbols", "host_memory", "properties", "textures"])
def test_calls_do_as_cuda_documents(topic, options):
    run(topic, options)
    assert written()["exit_status"] == 0


@pytest.mark.parametrize("options", ["", "--functional"])
def test_a_cooperative_grid_synchronises(options):
    assert "must all be resident, and only 18 fit" in run("cooperative", options, warns=True).stderr


def test_error_codes():
    warnings = run("errors", warns=True).stderr
    assert "cudaFuncSetAttribute can raise that" in warnings
    assert "cudaMemcpy fails: its destination has room for 4 bytes, not 8" in warnings


def test_streams_overlap_and_events_give_simulated_time():
    done = run("streams graphs", "--set host.to_device_bandwidth=10 --set host.copy_latency=5us")
    assert float(done.stdout.split()[0]) == pytest.approx(5 + 2**20 / 10e3, abs=0.05)


def test_a_kernel_prints_when_the_host_waits():
    assert run("say").stdout.startswith("host 1\nkernel 1\nhost 2\n")


@pytest.mark.parametrize(
    ("topic", "code", "words"),
    [
        ("assert", 710, "Assertion `number == 0` failed"),
        ("overrun", 700, "runtime.cu:"),
        ("stale", 700, "runtime.cu:"),
    ],
)
def test_a_failed_kernel_fails_every_later_call(topic, code, words):
    done = run(f"{topic} code", status=1)
    assert done.stdout.startswith(f"{code} {code}\n")
    assert words in done.stderr


def test_a_kernel_is_refused_only_when_it_is_launched():
    assert "tex.2d" in run("fetch_2d", status=2).stderr


def test_the_host_and_the_device_take_managed_pages_from_each_other():
    run("managed", "--set host.managed.page_size=2MiB")
    program = written()["program"]
    assert (program["page_bytes_to_device"], program["page_bytes_to_host"]) == (4 << 20, 2 << 20)


def test_vectors_in_managed_memory_add_up():
    # gpgpu-sim/gpgpu-sim_distribution#320
    run("managed_sum")
    assert written()["exit_status"] == 0


@pytest.mark.parametrize(("enabled", "hits"), [("true", 4096 // 32), ("false", 0)])
def test_only_the_config_switches_l1_off_and_no_cache_preference_does(enabled, hits):
    # accel-sim/accel-sim-framework#330
    run("prefer_shared", f"--set l1.enabled={enabled}")
    assert written()["total"]["counters"]["l1.sector_hits"] == hits


def test_the_sine_and_cosine_of_a_large_angle_are_within_two_ulp():
    # gpgpu-sim/gpgpu-sim_distribution#103. Both lie between 1/2 and 1, where an ulp is 2^-24.
    seen = [float(word) for word in run("large_angle").stdout.split()[:2]]
    assert seen == pytest.approx([math.sin(1e9), math.cos(1e9)], abs=2 * 2**-24)


def test_a_program_built_with_default_flags_cannot_slip_past_the_simulator():
    # gpgpu-sim/gpgpu-sim_distribution#82
    Path("plain.cpp").write_text(
        'extern "C" int cudaDeviceSynchronize();\nint main() { cudaDeviceSynchronize(); }\n'
    )
    subprocess.run([NVCC, "plain.cpp", "-o", "plain"], check=True)
    assert "-cudart shared" in sim("exec teaching -- ./plain", 2).stderr


def test_the_report_says_that_ptxas_counted_the_registers(monkeypatch):
    # gpgpu-sim/gpgpu-sim_distribution#324: it also prints the barriers that a kernel uses.
    monkeypatch.setenv("PATH", str(Path(NVCC).resolve().parent), prepend=os.pathsep)
    ptx = str(ROOT / "workloads/reduce.ptx")
    said = subprocess.getoutput(shlex.join(["ptxas", "-v", "-arch=sm_89", ptx, "-o", "r.cubin"]))
    registers = said.split("Used ")[1].split()[0]
    report = sim("teaching reduce --param n=256 --set ptx.registers=ptxas").stdout
    assert f", {registers} registers (ptxas)" in report


def test_thrust_and_cub_sort_scan_and_reduce():
    done = sim(["teaching", str(PROGRAMS / "libraries.cu")])
    # 0 to 999 shuffled: the sum is 999 * 1000 / 2, and once sorted, 0 + ... + 10 is 55.
    assert done.stdout.startswith("499500 0 999 55\n")


def test_a_compilers_error_is_shown():
    Path("bad.cu").write_text("int main() { return absent; }\n")
    assert "bad.cu(1): error" in sim("teaching bad.cu", 2).stderr
