"""Each ATen function that the catalogue has a row for is one that PyTorch calls in some case of the other tests."""

import re
import warnings

import test_source_layers as layers
import test_source_operations as operations
import torch
from source_oracle import arrays, cases_in, pytorchs, write_source
from test_source_sampling import DRAWS

# Cairn needs these for what PyTorch does otherwise: constants, trunc_normal_, writes, and checks of a run's data.
CAIRNS_OWN = {"literal", "truncated_normal", "slice_scatter", "select_scatter", "functional_assert_async"}


def plain(name):
    return name.removeprefix("aten::").split(".")[0].strip("_")


def test_every_row_is_exercised(cairn):
    rows = set()
    for file in (cairn.source / "core/network/operations").glob("*_functions.cpp"):
        for names in re.findall(r"(?:kinds,\s*|name :\n\s*)\{([^}]*)\}", file.read_text()):
            rows.update(map(plain, re.findall(r'"(.*?)"', names)))
    cases = cases_in("\n".join([*operations.GROUPS.values(), *layers.GROUPS.values()]))
    cases += [f"one = torch.ones(100); {draw}" for draw in DRAWS if draw.startswith("F.dropout")]
    write_source(cases, layers.PREAMBLE)
    with warnings.catch_warnings(action="ignore"), torch.autograd.profiler.profile() as profile:
        pytorchs()(**{name: torch.tensor(array) for name, array in arrays().items()})
    assert len(rows) > 150
    assert rows - {plain(event.name) for event in profile.function_events} == CAIRNS_OWN
