from pathlib import Path

import pytest

OWN = """title = "Mine"
[experiment]
network = "Linear(?, ?)"
data = { source = "builtin:listings" }
train = { epochs = 3 }
[[step]]
title = "Train"
[[step.do]]
kind = "train"
name = "run"
[[step.claim]]
if = "run.epochs == 3"
then = "It took {run.epochs} epochs."
else = "Not three."
"""


@pytest.mark.parametrize("number", range(12))
def test_each_lesson_holds(cairn, number):
    answer = cairn("lesson", cairn("lesson")["lessons"][number]["name"])
    assert answer["holds"] and answer["claims"]


def test_lessons_run_on_a_teachers_own_classes(cairn, tables):
    tables(classes=3, rows=200)
    for number in (1, 2, 3, 4, 5, 6, 7, 8, 9, 11):
        process = cairn.start("lesson", number, "--data", "fit.csv", "--target", "y", "--seed", 3)
        out, err = process.communicate()
        assert process.returncode in (0, 1) and "NaN" not in out, out + err


def test_a_teacher_writes_a_lesson(cairn):
    Path("mine.toml").write_text(OWN)
    assert cairn("lesson", "mine.toml")["claims"][0]["text"] == "It took 3 epochs."
    Path("mine.toml").write_text(OWN.replace("== 3", "== 4"))
    assert cairn("lesson", "mine.toml", status=1)["claims"][0]["text"] == "Not three."


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ('kind = "train"', 'kind = "trian"', 9),
        ("run.epochs ==", "run.epoch ==", 12),
        ('name = "run"', "name = run", 10),
        ('title = "Train"', 'titel = "Train"', 7),
        ("{run.epochs}", "{run.epochs", 13),
        ('"Not three."', "3", 14),
    ],
)
def test_a_malformed_lesson_is_told_its_line(cairn, right, wrong, line):
    Path("mine.toml").write_text(OWN.replace(right, wrong))
    assert f"mine.toml, line {line}:" in cairn.error("lesson", "mine.toml")
