"""Launches that are checked, saved and swept, and the memory of strided arrays."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import warpsim
from warpsim._memory import Memory

SAXPY = Path(__file__).resolve().parents[2] / "workloads/saxpy.ptx"


def saxpy(n=64, block=32, a=2.0, **keywords):
    x, y = np.arange(n, dtype=np.float32), np.ones(n, np.float32)
    args = [n, a, x, y]
    return warpsim.Launch(
        SAXPY, "saxpy", n // block, block, args, expect=[(y, 2 * x + 1)], **keywords
    )


def sweep(inputs, **keys):
    return warpsim.sweep({"config": "teaching", "inputs": inputs, **keys}, "out")


def test_expected_values_are_checked():
    with pytest.raises(warpsim.SimulationError, match=r"^launch: arg4\[1\] is 3.5, expected 3"):
        saxpy(a=2.5).run("teaching")
    assert saxpy(a=2.5, rtol=0.25).run("teaching")[1].checks[0].checked == 64


@pytest.mark.parametrize(
    ("expect", "message"),
    [(lambda y: (y.copy(), 0), "not among"), (lambda y: (y, [1, 2]), "do not fit")],
)
def test_bad_expectations(expect, message):
    y = np.ones(4, np.float32)
    with pytest.raises(warpsim.InputError, match=message):
        warpsim.launch("teaching", SAXPY, "saxpy", 1, 4, [4, 2, y, y], expect=[expect(y)])


def test_an_expectation_that_would_hide_a_wrong_result_is_named():
    y = np.zeros(4, np.int32)
    launch = ("teaching", SAXPY, "saxpy", 1, 4, [0, 2, y, y])
    for values in (np.array([2**32, 0, 0, 0]), 0.4):
        with pytest.warns(UserWarning, match="wrapped or cut to fit int32"):
            warpsim.launch(*launch, expect=[(y, values)])
    with pytest.raises(warpsim.InputError, match="twice"):
        warpsim.launch(*launch, expect=[(y, 1), (y, 0)])


@pytest.mark.parametrize("name", ["args", "flags"])
def test_a_text_is_not_split_into_letters(name):
    with pytest.raises(TypeError, match=f"'{name}' takes a list"):
        warpsim.run("teaching", "saxpy", **{name: "graph.txt"})


def test_describe_passes_a_warning_on():
    with pytest.warns(UserWarning, match=r"read as 2\.52 MHz"):
        warpsim.describe("teaching", set={"sm.clock_mhz": 2.52})


def test_what_is_no_kernel_or_no_launch():
    with pytest.raises(warpsim.InputError, match=r"of type function\n  hint: .*@triton\.jit"):
        warpsim.launch("teaching", saxpy, 1)
    with pytest.raises(TypeError, match="'block'; write launch"):
        warpsim.launch("teaching", SAXPY, "saxpy", 1)
    with pytest.raises(TypeError, match=r"must return a warpsim\.Launch"):
        sweep([lambda: None])


def test_a_missing_compiler_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "warpsim._numba", raising=False)
    monkeypatch.setitem(sys.modules, "numba_cuda", None)
    with pytest.raises(warpsim.InputError, match="pip install 'numba-cuda"):
        warpsim.numba_signatures()


def test_a_saved_launch_runs_after_it_is_moved():
    saxpy().save("teaching", "here/mine.yaml")
    Path("here").rename("there")
    result = warpsim.run("teaching", "there/mine.yaml")
    assert (result.total.flops, result.checks[0].checked) == (2 * 64, 64)


def test_a_function_gets_each_points_parameters():
    def sized(n, block):
        return saxpy(n, block)

    table = sweep(
        [sized, {"input": saxpy(a=3), "name": "wrong"}, "saxpy"],
        params={"n": [64, 2048], "block": [32, 2048]},
        where="block <= n",
        baseline="sized",
    )
    rows = [[row[k] for k in ("input", "n", "block", "status", "flops")] for row in table]
    assert rows[:4] == [
        ["sized", 64, 32, "ok", 128],
        ["sized", 2048, 32, "ok", 4096],
        ["sized", 2048, 2048, "invalid", None],
        ["wrong", None, None, "wrong_result", 128],
    ]
    assert table.rows[2]["error"].startswith("cannot launch 'saxpy'")
    assert rows[4] == ["saxpy", 64, 32, "ok", 128] and table.rows[4]["speedup"] > 0


def test_values_keep_their_types_and_a_refusal_is_an_invalid_point():
    def refuse(**params):
        raise warpsim.InputError(f"error: not {params['value']!r}")

    table = sweep([refuse], params={"value": [1, 0.5, True, "relu"]})
    assert set(table.column("status")) == {"invalid"}
    assert table.column("error") == ["not 1", "not 0.5", "not True", "not 'relu'"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"params": {"blok": [1]}}, "did you mean 'block'"), ({"variants": [1]}, "^sweep: error")],
)
def test_mistakes_in_the_plan(keys, message):
    with pytest.raises(warpsim.InputError, match=message):
        sweep([lambda block=32: saxpy(block=block)], **keys)


def test_only_changed_launches_run_again():
    def times():
        return {file: file.stat().st_mtime_ns for file in Path("out/launches").glob("results-*")}

    keys = {"config": "teaching", "set": {"sm.count": [1, 2]}}
    assert warpsim.sweep({**keys, "inputs": [saxpy()]}, "out").column("flops") == [128, 128]
    first = times()
    with ThreadPoolExecutor(1) as pool:
        warpsim.sweep({**keys, "inputs": [saxpy()]}, "out", executor=pool)
    assert len(first) == 2 and times() == first
    assert warpsim.sweep({**keys, "inputs": [saxpy(96)]}, "out").column("flops") == [192, 192]
    assert len(list(Path("out/points").iterdir())) == 2


class Foreign:
    """Another library's array."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def test_views_keep_their_places_in_what_they_view():
    whole = np.arange(24, dtype=np.int32).reshape(4, 6)
    views = [whole[1:, 2], whole.T[::-1], np.broadcast_to(whole[3], (2, 6)), Foreign(whole[2])]
    memory = Memory(zip("abcd", views, strict=True), strided=True)
    places = [memory.locate(memory.on_device(view)) for view in views]
    assert places == [("a", 4 * 8), ("a", 4 * 5), ("a", 4 * 18), ("a", 4 * 12)]
    memory.buffers["a"].fill((-whole).tobytes())
    for got, view in zip(memory.arrays(), [*views[:3], whole[2]], strict=True):
        assert (got == -view).all()
