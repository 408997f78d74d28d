"""The README's commands, the manual's code and the examples do what they say."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from ske_core import rankers
from ske_core.extraction import extract
from ske_core.model.settings import PRESETS
from ske_core.selection import Selection
from ske_core.training.classic import KINDS
from tests.support.corpus import ROOT, prepared

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", (ROOT / page).read_text(encoding="utf-8"))


def test_the_readmes_commands_run(ske):
    Path("examples").symlink_to(ROOT / "examples")
    demo = re.findall(r"\$\(BIN\)/ske (.*)", (ROOT / "Makefile").read_text())
    commands = re.findall(r"\.venv/bin/ske ([^>#\n]*)", "".join(blocks("README.md", "sh")))
    printed = [ske(*shlex.split(command)) for command in demo + commands]
    assert len(commands) >= 4
    assert all(outcome.out or outcome.err for outcome in printed)
    # The output that the README shows is the demo's, but for digits, which vary with the processor.
    shown, real = (
        re.sub(r"[\d.]+", "0", text) for text in (blocks("README.md", "text")[0], printed[0].err + printed[1].out)
    )
    assert set(shown.splitlines()) <= set(real.splitlines())


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_python_in_the_manual_runs(page, capsys):
    exec("\n".join(blocks(page, "python")), {})
    assert "coral bleaching" in capsys.readouterr().out


def test_the_manuals_new_ranker_ranks():
    names = {}
    exec(re.sub(r"(?m)^   ", "", blocks("docs/architecture.md", "python")[0]), names)
    (phrases,) = extract(names["Commonest"](), [prepared("Soil, rain and more rain.")], Selection(1))
    assert phrases[0].text == "rain"


@pytest.mark.parametrize(
    ("name", "printed"), [("library", "traffic signal control"), ("beam_pipeline", "b no text field")]
)
def test_the_examples_run(name, printed, capsys):
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(("command", "names"), [("extract", rankers.NAMES), ("train", [*PRESETS, *KINDS])])
def test_help_names_every_model_and_preset(ske, capsys, monkeypatch, command, names):
    monkeypatch.setenv("COLUMNS", "500")
    with pytest.raises(SystemExit):
        ske(command, "--help")
    assert set(names) <= set(re.findall(r"[\w-]+", capsys.readouterr().out))
