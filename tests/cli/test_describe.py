"""`sim describe`."""

from pathlib import Path

import pytest
from harness import ROOT, results, sim

MACHINES = sorted(path.stem for path in (ROOT / "configs").glob("*.yaml"))


@pytest.mark.parametrize(
    ("section", "pattern"),
    [
        ("machines", "configs/*.yaml"),
        ("workloads", "workloads/*.yaml"),
        ("traces", "traces/*.trace"),
    ],
)
def test_everything_that_ships_is_listed_with_a_description(section, pattern):
    entries = results("describe")[section]
    assert entries != []
    assert [entry["name"] for entry in entries] == sorted(path.stem for path in ROOT.glob(pattern))
    assert [entry["name"] for entry in entries if not entry["description"]] == []
    text = sim("describe").stdout
    assert all(f"  {entry['name']} " in text for entry in entries)


def test_keys_and_counters_are_those_of_a_run():
    described = results("describe rtx4090 --set sm.count=7")
    assert all(list(key) == ["name", "value", "unit", "doc"] for key in described["keys"])
    assert all(list(counter) == ["name", "unit", "doc"] for counter in described["counters"])
    run = results("rtx4090 fma.trace --set sm.count=7")
    assert {key["name"]: key["value"] for key in described["keys"]} == run["machine"]["config"]
    counted = {*run["total"]["counters"], *(f"stalls.{state}" for state in run["total"]["stalls"])}
    assert {counter["name"] for counter in described["counters"]} == counted
    assert "  sm.count = 7\n" in sim("describe rtx4090 --set sm.count=7").stdout


@pytest.mark.parametrize("machine", MACHINES)
def test_the_starter_config_gives_the_same_machine(machine):
    Path("mine.yaml").write_text(sim(f"describe {machine} --set sm.count=5 --yaml").stdout)
    assert results("describe mine.yaml") == results(f"describe {machine} --set sm.count=5")


def test_the_reference_manual_is_current():
    current = sim("describe teaching --markdown").stdout
    is_current = (ROOT / "docs/reference.md").read_text() == current
    assert is_current, "run: tools/run describe teaching --markdown > docs/reference.md"


def test_the_page_of_options_is_current():
    current = sim("describe --commands").stdout
    assert "| `--matmul D\\|MxNxK` | Take the needs of a matrix product |" in current
    is_current = (ROOT / "docs/options.md").read_text() == current
    assert is_current, "run: tools/run describe --commands > docs/options.md"


def test_the_table_of_ptx_coverage_is_current():
    current = sim("describe --instructions").stdout
    assert "| `szext` | `szext.{wrap,clamp}.{u32,s32}` | integer |" in current
    is_current = (ROOT / "docs/ptx-coverage.md").read_text() == current
    assert is_current, "run: tools/run describe --instructions > docs/ptx-coverage.md"
