"""The exported scripts answer as Cairn does, or refuse in one sentence."""

import io
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest
from torch import nn


def script(name, *arguments):
    """In this process, since a new one takes seconds to import PyTorch."""
    with (
        mock.patch.multiple(sys, argv=[name, *arguments], path=["out", *sys.path]),
        redirect_stdout(io.StringIO()) as out,
    ):
        for module in ("model", "predict"):
            sys.modules.pop(module, None)
        sys.path_importer_cache.pop("out", None)
        runpy.run_path(f"out/{name}", run_name="__main__")
    return pd.read_csv(io.StringIO(out.getvalue()))


def assert_same_answers(cairn, table):
    ours = cairn("predict", "run", table)["predictions"]
    assert list(script("predict.py", table)["prediction"]) == pytest.approx(ours, rel=1e-4, abs=1e-4)


def export(cairn, rows, delimiter=",", **train):
    frame = pd.DataFrame(rows * 10, columns=["size", "kind", "when"]).assign(y=lambda table: table.index / 8)
    frame.to_csv("table.csv", sep=delimiter, index=False)
    cairn.train(data={"source": "table.csv", "target": "y", "split_by": "random", "copies": "apart"}, **train)
    return cairn("export", "run", "--out", "out")


ROWS = [["1,633", "a", "2024-01-31"], ["#N/A", "b", "2024-03-01T10:00:00+02:00"], ["912.5", "#N/A", "-"]]


def test_spreadsheet_spellings_get_our_answers(cairn):
    export(cairn, ROWS)
    assert_same_answers(cairn, "table.csv")
    Path("new.csv").write_text('size,kind,when,size\n"2,100", a,2024-02-01,7\n,,,\n\ninf,c,n/a,7\n700,b\n')
    assert_same_answers(cairn, "new.csv")


def test_the_training_table_settles_a_decimal_mark(cairn):
    export(cairn, [["1.200", "a", "2024-01-31"], ["950,5", "b", "2024-03-01"]], "\t")
    assert_same_answers(cairn, "table.csv")
    Path("one.csv").write_text("size\tkind\twhen\n1.100\ta\t2024-02-01\n")
    assert_same_answers(cairn, "one.csv")


def test_the_rest_is_refused_by_name(cairn):
    export(cairn, ROWS)
    for rows, named in [
        ("x,$30,a,2024-01-31", "'$30'"),
        ("x,1_000,a,2024-01-31", "'1_000'"),
        ("x,1e300,a,2024-01-31", "too large"),
        ("x,30,a,03/04/2024", "'03/04/2024'"),
        ("x,30,a,2024-01-31\nTotal,30,,", "Row 3"),
        ("x,30,a,2024-01-31\nSource: a survey,,,", "Row 3"),
        ("x,30,a,2024-01-31\nid,kind,size,when", "Row 3"),
        ("x,30,a,2024-01-31,9", "Row 2"),
        ("x,30,\udce9,2024-01-31", "UTF-8"),
        ("", "no rows"),
    ]:
        Path("new.csv").write_text(f"id,size,kind,when\n{rows}\n", errors="surrogateescape")
        with pytest.raises(SystemExit) as refusal:
            script("predict.py", "new.csv")
        assert named in str(refusal.value)


def test_layers_may_have_any_name(cairn):
    taken = [name for name in dir(nn.Sequential()) if name != "training"]
    layers = ", ".join(f"{name}: ReLU" for name in [*taken, "class", "None", "layer_training"])
    network = f"training: Linear(?, 8), {layers}, Residual(roles: Linear(?, 8), after=type: Tanh), _out: Linear(?, ?)"
    notes = export(cairn, ROWS, network=network, freeze=["training"])["notes"]
    assert len(notes) == len(taken) + 2
    assert_same_answers(cairn, "table.csv")
    assert list(script("train.py")["val_loss"]) == pytest.approx(cairn.curve("run"), rel=1e-4)
