"""The README's and the manual's examples run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def examples(page):
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield code
        elif language == "sh":
            lines = code.replace("\\\n", " ").splitlines()
            yield from (
                shlex.split(x, comments=True)[1:] for x in lines if x.startswith("formbook ")
            )


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(compile(example, str(page), "exec"), names)
        else:
            run = cli(*example)
            assert run.code == 0, (example, run.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_shows_the_samples_real_round(cli):
    shown = dict(BLOCK.findall((ROOT / "README.md").read_text(encoding="utf-8")))["text"]
    printed = cli("forecast").out
    # Another processor may end the search a hair elsewhere, so the numbers may differ by one.
    for line in shown.splitlines()[-3:]:
        start = re.match(r".*?(?=\d+%)", line)[0]
        (same,) = (other for other in printed.splitlines() if other.startswith(start))
        theirs, ours = ([int(n) for n in re.findall(r"(\d+)%", text)] for text in (line, same))
        assert theirs == pytest.approx(ours, abs=1)
