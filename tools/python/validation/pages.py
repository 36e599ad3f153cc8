"""Writing the tables and plots of docs/accuracy.md."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from warpsim._errors import Error
from warpsim._files import write_whole

from . import tables
from .scores import Score, compared, grouped, mean_error

ROWS_PAGE = """\
# Every microbenchmark row

`tools/validate --write` makes this page. [Accuracy](accuracy.md) gives the method and the totals.
"""


def with_parts(page: str, parts: Mapping[str, str]) -> str:
    """Replaces what stands between `<!-- NAME -->` and the next `<!-- end -->`."""
    for name, text in parts.items():
        found = re.search(rf"<!-- {name} -->\n(.*?)<!-- end -->", page, re.DOTALL)
        if found is None:
            raise Error(f"error: docs/accuracy.md lacks '<!-- {name} -->' or its '<!-- end -->'")
        page = f"{page[: found.start(1)]}\n{text}\n\n{page[found.end(1) :]}"
    return page


def errors_by_machine(scores: Sequence[Score]) -> str:
    lines = ["machine,microbenchmarks,kernels"]
    for machine, group in grouped(compared(scores), lambda each: each.row.machine).items():
        kinds = ([each for each in group if each.row.is_kernel == kind] for kind in (False, True))
        lines += [",".join([machine, *(f"{mean_error(own):.0f}" if own else "" for own in kinds)])]
    return "\n".join(lines) + "\n"


def write_pages(scores: Sequence[Score], docs: Path) -> None:
    from . import plots  # only this needs Matplotlib

    kernels = [each for each in compared(scores) if each.row.is_kernel]
    micro = [each for each in compared(scores) if not each.row.is_kernel]
    sentence, *wrong_pairs = tables.order_of_variants(scores) or [""]
    parts = {
        "machines": tables.as_markdown(tables.by_machine(scores)),
        "kernels": tables.as_markdown(tables.by_row(kernels)),
        "order": "\n".join([sentence, "", *wrong_pairs]).strip(),
        "experiments": tables.as_markdown(tables.by_experiment(micro)),
        "left out": tables.as_markdown(tables.left_out(scores)),
    }
    rows_page = ROWS_PAGE + "".join(
        f"\n## {machine}\n\n{tables.as_markdown(tables.by_row(group))}\n"
        for machine, group in grouped(micro, lambda each: each.row.machine).items()
    )
    files = {
        "accuracy.md": with_parts((docs / "accuracy.md").read_text("utf-8"), parts).encode(),
        "accuracy-rows.md": rows_page.encode(),
        "../configs/validation.csv": errors_by_machine(scores).encode(),
        "plots/accuracy/kernels.svg": plots.kernel_times(kernels),
        "plots/accuracy/microbenchmarks.svg": plots.microbenchmark_ratios(micro),
    }
    for name, contents in files.items():
        write_whole(docs / name, contents)
