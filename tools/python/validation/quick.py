"""The few rows that CI runs, and the errors that they are held to."""

from __future__ import annotations

import csv
import statistics
from collections.abc import Mapping, Sequence

from warpsim._files import write_whole

from .rows import WORKLOADS
from .scores import Score, compared, grouped, mean_error

RECORD = WORKLOADS / "quick.csv"
# In percentage points. Any change to the model moves some rows a little, both ways.
MEAN_MAY_GROW = 0.5
ROW_MAY_GROW = 5


def recorded() -> dict[str, float]:
    with RECORD.open(newline="") as file:
        return {line["id"]: float(line["error_percent"]) for line in csv.DictReader(file)}


def record(scores: Sequence[Score]) -> None:
    errors = recorded()
    errors |= {each.row.id: each.error for each in compared(scores) if each.row.id in errors}
    lines = ["id,error_percent", *(f"{id},{round(error, 1) + 0}" for id, error in errors.items())]
    write_whole(RECORD, "".join(f"{line}\n" for line in lines).encode())


def growth(scores: Sequence[Score], errors: Mapping[str, float]) -> list[str]:
    """A sentence for each error that has grown too far beyond its recorded figure."""
    found = [f"{each.row.id} is no longer compared" for each in scores if each.left_out]
    for kind, group in grouped(compared(scores), lambda each: each.kind).items():
        before = statistics.fmean(abs(errors[each.row.id]) for each in group)
        if mean_error(group) > before + MEAN_MAY_GROW:
            found += [
                f"the mean error of {kind} grew from {before:.1f}% to {mean_error(group):.1f}%"
            ]
        found += [
            f"the error of {each.row.id} grew "
            f"from {errors[each.row.id]:+.1f}% to {each.error:+.1f}%"
            for each in group
            if abs(each.error) > abs(errors[each.row.id]) + ROW_MAY_GROW
        ]
    return found
