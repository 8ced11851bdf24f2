import re
import shlex
import subprocess
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["command-line.md", "sweeps.md", "lessons.md"])
def test_the_commands_run(cairn, monkeypatch, page):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setenv("HOME", str(Path.cwd()))
    Path("data").symlink_to(cairn.source / "data")
    lines = re.findall(r"^\$ (.*)", (DOCS / page).read_text(), re.MULTILINE)
    assert lines
    for line in lines:
        program, *arguments = shlex.split(line, comments=True)
        outcome = subprocess.run([cairn.program.with_name(program), *arguments], capture_output=True, text=True)
        assert outcome.returncode == line.endswith("# exits with 1"), line + outcome.stderr


def test_the_example_lesson_holds(cairn):
    Path("example.toml").write_text(re.search(r"```toml\n(.*?)```", (DOCS / "lessons.md").read_text(), re.DOTALL)[1])
    assert cairn("lesson", "example.toml")["holds"]


def test_every_setting_and_every_link_is_there(cairn):
    pages = [*DOCS.glob("*.md"), cairn.source / "README.md"]
    manual = "".join(page.read_text() for page in pages)
    for key in re.findall(r'setting\("([\w.]+)"', (cairn.source / "core/experiment/settings.cpp").read_text()):
        assert re.search(rf"`(\w+\.)?{key.split('.')[-1]}`", manual), key
    for page in pages:
        for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
            assert (page.parent / link).exists(), link
