import re
import shlex
from pathlib import Path

import pytest

from baopen.messages import LANGUAGES, text
from baopen_cli.command import COMMANDS
from tests.cli.examples import run_example
from tests.cli.running import baopen

PROJECT = Path(__file__).parents[2]
PAGES = ("README.md", "README.zh.md", "docs/commands.md", "docs/guide.zh.md", "docs/questions.md")


def blocks(page, kinds):
    content = (PROJECT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```(?:{kinds})\n(.*?)^```", content, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("name", ["baopen", *COMMANDS])
def test_the_examples_of_each_help_can_be_pasted(name):
    already_run = set()
    for lang in LANGUAGES:
        shown = baopen(*[name][name == "baopen" :], "--help", "--lang", lang)
        examples = text(f"help.{name}_example", lang).splitlines()
        assert shown.status == 0
        assert shown.width <= 80
        assert examples
        for example in examples:
            assert f"  {example}" in shown.lines
            # Drawing a table's charts takes seconds, and its examples differ only in how a number is spelled.
            kind = name if name == "table" else example
            if kind not in already_run:
                finished = run_example(example)
                assert finished.status == 0, finished.err
            already_run.add(kind)


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_of_the_manual_run(page):
    Path("hands.csv").write_text(blocks("docs/commands.md", "csv")[0], encoding="utf-8")
    script = "".join(blocks(page, "sh|console")).replace("\\\n", "")
    examples = re.findall(r"^(?:\$ )?(baopen .*)", script, re.MULTILINE)
    assert len(examples) >= 3
    for example in examples:
        finished = run_example(example)
        assert finished.status == 0, f"{shlex.split(example)}: {finished.err}"


@pytest.mark.parametrize("page", PAGES[:2])
def test_the_python_of_the_readme_runs(page, capsys):
    (program,) = blocks(page, "python")
    exec(program, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize(
    "page", [*PAGES[:2], *sorted(f"docs/{page.name}" for page in PROJECT.glob("docs/*.md"))]
)
def test_links_within_the_project_lead_somewhere(page):
    path = PROJECT / page
    links = re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []
