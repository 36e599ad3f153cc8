"""The manual's links lead somewhere, and its sessions show what `sim` prints."""

import re
import shlex
from pathlib import Path

import pytest
from harness import ROOT, sim

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
CODE = re.compile(r"^ *(````*).*?^ *\1$", re.DOTALL | re.MULTILINE)
SAVED = re.compile(r"Save this as `(.+?)`:\n\n```\w*\n(.*?)```", re.DOTALL)
SESSION = re.compile(r"^\$ sim (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)
TOO_SLOW = {"sampling.md"}


def prose(page):
    return CODE.sub("", page.read_text())


def links(page):
    """Each is a file and an anchor, which may be empty."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    targets = [target.partition("#") for target in re.findall(r"\]\((?!https?:)(.*?)\)", text)]
    return [((page.parent / name).resolve() if name else page, part) for name, _, part in targets]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_and_anchors_resolve():
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    listed = {file for file, _ in links(ROOT / "README.md")}
    assert [page.name for page in (ROOT / "docs").glob("*.md") if page not in listed] == []


def test_the_files_that_the_manual_names_exist():
    path = re.compile(r"`((?:sim|tests|tools|configs|workloads|traces|labs|docs)/[\w./*-]+)`")
    named = {name for page in PAGES for name in path.findall(prose(page)) if "NAME" not in name}
    assert [name for name in sorted(named) if not any(ROOT.glob(name))] == []


def test_the_options_that_the_manual_gives_to_sim_exist():
    declared = set(re.findall(r"--[a-z-]+", sim("describe --commands").stdout + sim("-h").stdout))
    command = re.compile(r"(?:^|[`$] ?)(?:sim|tools/run) ((?:(?! -- |[`|#]).)*)", re.MULTILINE)
    used = " ".join(words for page in PAGES for words in command.findall(page.read_text()))
    assert set(re.findall(r" (--[a-z-]+)", " " + used)) - declared == set()


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if SESSION.search(page.read_text()) and page.name not in TOO_SLOW],
    ids=lambda page: page.name,
)
def test_a_session_shows_what_sim_prints(page):
    text = page.read_text()
    for name, contents in SAVED.findall(text):
        Path(name).write_text(contents)
    Path("workloads").symlink_to(ROOT / "workloads")
    for command, shown in SESSION.findall(text):
        lines = [
            r"(?:.*\n)*?" if line == "..." else re.escape(line + "\n")
            for line in shown.splitlines()
        ]
        printed = sim(shlex.split(command)).stdout
        assert re.fullmatch("".join(lines), printed), f"sim {command} now prints:\n{printed}"
