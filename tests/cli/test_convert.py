"""What `convert` writes, PyTorch loads as it did the original. Anything else is refused, with the cause."""

import argparse
import collections
import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
import torch.distributed.checkpoint
from torch import nn
from torch.ao import quantization

sys.path.append(str(Path(__file__).parents[1] / "checkpoint"))
from specimens import Tagged, of_every_dtype
from tar_writer import saved_as_tar

pytestmark = pytest.mark.filterwarnings("ignore")


class Scaled(nn.Linear):
    extra = None

    def get_extra_state(self):
        return self.extra

    def set_extra_state(self, state):
        self.extra = state


def described(value, storages):
    """All that a program can tell about a loaded value. Storages are numbered as they are met."""
    if isinstance(value, torch.Tensor):
        facts = [type(value), value.dtype, value.layout, value.requires_grad, value.is_meta, vars(value)]
        if value.is_meta:
            return facts, value.shape
        if value.is_nested or value.layout != torch.strided:
            return facts, [part.tolist() for part in (value.unbind() if value.is_nested else value.to_dense())]
        storage = value.untyped_storage()
        facts += [value.shape, value.stride(), value.storage_offset(), bytes(storage)]
        facts += [storages.setdefault(storage._cdata, len(storages))]
        return facts, value.is_quantized and (value.qscheme(), value.dequantize().tolist())
    if isinstance(value, dict):
        return type(value), described(list(value.items()), storages), getattr(value, "__dict__", None)
    if isinstance(value, list | tuple):
        return type(value), [described(item, storages) for item in value]
    return type(value), value


def assert_same(converted, original):
    assert described(converted, {}) == described(original, {})


def with_attribute(tensor):
    tensor.unit = "metres"
    return tensor


def kinds():
    torch.manual_seed(0)
    grid, weight = torch.rand(4, 4), nn.Parameter(torch.rand(2, 2))
    scales, whole = torch.tensor([0.1, 0.2, 0.3, 0.4]), torch.tensor([0, 1, 2, 3])
    plain = {"size": torch.Size([2]), "set": {1}, "on": torch.device("cpu"), "as": torch.half, "z": 1j, 3: b"\xff"}
    return {
        "tied": {"a": grid, "b": grid.detach(), "c": grid.clone()},
        "views": {"turned": grid.T, "rows": grid[1:3], "one": grid[2, 2], "spread": grid[0].expand(3, 4)},
        "dtypes": of_every_dtype(),
        "parameters": {
            "a": weight,
            "b": weight,
            "frozen": nn.Parameter(grid, False),
            "x": grid.clone().requires_grad_(),
        },
        "attributes": {"a": with_attribute(grid.clone()), "b": with_attribute(nn.Parameter(grid))},
        "quantized": {
            "whole": torch.quantize_per_tensor(grid, 0.01, 3, torch.qint32),
            "channels": torch.quantize_per_channel(grid, scales, whole, 1, torch.qint8),
            "embedding": torch.quantize_per_channel(grid, scales, whole + 0.5, 0, torch.quint8),
            "four_bits": torch.quantize_per_tensor(grid, 0.1, 0, torch.quint4x2),
        },
        "sparse": {"coo": grid.to_sparse(), "csc": grid.to_sparse_csc(), "bsr": grid.to_sparse_bsr(2)},
        "nested": {"a": torch.nested.nested_tensor([grid[0], grid[1, :2]])},
        "meta": {"a": grid, "b": torch.empty(2, 3, device="meta")},
        "entries": {"a.weight": grid, "a.bias": None, "a._extra_state": plain | {"raw": bytearray(b"a"), "t": (grid,)}},
        "list": [grid, grid[0]],
        "bare": grid,
    }


@pytest.mark.parametrize("kind", kinds())
def test_every_kind_of_entry_is_kept(cairn, kind):
    # PyTorch cannot load these two kinds from its own legacy format.
    for zipped in [True] if kind in ("dtypes", "nested") else [True, False]:
        torch.save(kinds()[kind], "in.pt", _use_new_zipfile_serialization=zipped)
        cairn("convert", "in.pt", "out.pt")
        assert_same(torch.load("out.pt", weights_only=True), torch.load("in.pt", weights_only=True))


def dynamic():
    return quantization.quantize_dynamic(nn.Sequential(nn.Linear(4, 4), nn.ReLU(), nn.Linear(4, 2)))


def static():
    model = nn.Sequential(quantization.QuantStub(), nn.Linear(4, 2), quantization.DeQuantStub())
    model.qconfig = quantization.default_qconfig
    observed = quantization.prepare(model)
    observed(torch.rand(9, 4))
    return quantization.convert(observed)


def tied():
    model = nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4), nn.Linear(4, 4))
    model[2].weight = model[0].weight
    return model


def scaled():
    model = nn.Sequential(Scaled(4, 2))
    model[0].extra = {"scale": torch.rand(()).item()}
    return model


@pytest.mark.parametrize("build", [dynamic, static, tied, scaled])
def test_a_model_loads_from_the_converted_file(cairn, build):
    original, fresh = build().eval(), build().eval()
    torch.save({"epoch": 3, "args": argparse.Namespace(), "model": original.state_dict()}, "in.pt")
    cairn("convert", "in.pt", "out.pt")
    assert_same(torch.load("out.pt", weights_only=True), torch.load("in.pt", weights_only=False)["model"])
    fresh.load_state_dict(torch.load("out.pt", weights_only=True))
    inputs = torch.rand(5, 4)
    assert torch.equal(fresh(inputs), original(inputs))


def test_a_whole_model_becomes_its_state_dict(cairn):
    model = tied()
    torch.save(model, "whole.pt")
    torch.jit.script(model).save("scripted.pt")
    for file in ("whole.pt", "scripted.pt"):
        cairn("convert", file, "out.pt")
        assert_same(dict(torch.load("out.pt", weights_only=True)), dict(model.state_dict()))
    torch.save(dynamic().append(nn.LayerNorm(2)), "whole.pt")
    assert "Only Python can" in cairn.error("convert", "whole.pt", "out.pt")


def test_old_formats_become_safe_to_load(cairn):
    state = tied().state_dict(keep_vars=True)
    state["1.bias"].requires_grad_(False)
    state["row"] = state["0.weight"].data[1]
    Path("old.pth").write_bytes(saved_as_tar(state))
    Path("plain.pkl").write_bytes(pickle.dumps(state))
    cairn("convert", "old.pth", "out.pt")
    assert_same(torch.load("out.pt", weights_only=True), state)
    cairn("convert", "plain.pkl", "out.pt")
    assert_same(torch.load("out.pt", weights_only=True), pickle.loads(Path("plain.pkl").read_bytes()))


def test_safetensors_keeps_its_metadata_there_and_back(cairn):
    tensors, metadata = {"b": torch.rand(2, 3), "a": torch.arange(3)}, {"licence": 'é "x"\n', "alpha": "16"}
    safetensors.torch.save_file(tensors, "in.safetensors", metadata)
    for source, out in [("in.safetensors", "a.safetensors"), ("in.safetensors", "b.pt"), ("b.pt", "c.safetensors")]:
        cairn("convert", source, out)
    assert torch.load("b.pt", weights_only=True).__metadata__ == metadata
    torch.testing.assert_close(torch.load("b.pt", weights_only=True), tensors, rtol=0, atol=0)
    for file in ("a.safetensors", "c.safetensors"):
        assert safetensors.safe_open(file, "pt").metadata() == metadata
        torch.testing.assert_close(safetensors.torch.load_file(file), tensors, rtol=0, atol=0)


def test_safetensors_takes_parameters_and_views_that_do_not_overlap(cairn):
    flat, waves = torch.rand(12), torch.rand(3, dtype=torch.complex64)
    tensors = {"a": flat[:6].view(2, 3).T, "b": nn.Parameter(flat[6:]), "none": flat[3:3], "z": waves.conj()}
    torch.save(tensors, "in.pt")
    cairn("convert", "in.pt", "out.safetensors")
    torch.testing.assert_close(safetensors.torch.load_file("out.safetensors"), tensors, rtol=0, atol=0)


@pytest.mark.parametrize(
    ("kind", "cause"),
    {
        "tied": "'a' and 'b' share their memory",
        "views": "share their memory",
        "dtypes": "which safetensors cannot hold",
        "attributes": "'a' is a tensor with a class or attributes",
        "quantized": "'whole' is a quantized tensor",
        "sparse": "'coo' is a torch.Tensor (sparse)",
        "meta": "'b' is a torch.Tensor (meta)",
        "entries": "'a.bias' is a None",
        "list": "this is a list",
    }.items(),
)
def test_what_safetensors_cannot_express_is_refused(cairn, kind, cause):
    torch.save(kinds()[kind], "in.pt")
    assert cause in cairn.error("convert", "in.pt", "out.safetensors")
    assert not Path("out.safetensors").exists()


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (argparse.Namespace(lr=1), "argparse.Namespace"),
        (np.arange(3.0), "numpy.ndarray"),
        (torch.ones(2).as_subclass(Tagged), "specimens.Tagged"),
        (collections.deque([1]), "collections.deque"),
    ],
)
def test_what_is_not_safe_to_load_is_refused(cairn, entry, cause):
    torch.save({"a.weight": torch.ones(2), "a._extra_state": entry}, "in.pt")
    message = cairn.error("convert", "in.pt", "out.pt")
    assert cause in message and "--tensors-only" in message
    assert not Path("out.pt").exists()


def test_the_tensors_alone_can_be_asked_for(cairn):
    weight = torch.rand(2, 2)
    torch.save({"a.weight": weight, "b.weight": weight, "b.bias": weight[0].numpy(), "b._extra_state": {}}, "in.pt")
    for out, load in [("out.pt", torch.load), ("out.safetensors", safetensors.torch.load_file)]:
        cairn("convert", "in.pt", out, "--tensors-only")
        torch.testing.assert_close(load(out), {"a.weight": weight, "b.weight": weight, "b.bias": weight[0]})


def test_a_distributed_checkpoint_is_named(cairn):
    torch.distributed.checkpoint.save(nn.Linear(2, 3).state_dict(), checkpoint_id="sharded")
    for path in ("sharded", "sharded/.metadata", "sharded/__0_0.distcp"):
        assert "is a distributed checkpoint" in cairn.error("inspect", path)
        assert "dcp_to_torch" in cairn.error("convert", path, "out.pt")


def test_real_checkpoints_load_as_they_did(cairn, samples):
    compared = 0
    for name in json.loads((samples / "checkpoints/expected.json").read_text()):
        file = samples / "checkpoints" / name
        facts = cairn("inspect", file)
        if not facts["refusals"] and facts["format"] != "safetensors":
            original = torch.load(file, weights_only=True, map_location="cpu")
            cairn("convert", file, "out.pt")
            (location,) = facts["weights"]
            assert_same(torch.load("out.pt", weights_only=True), original[location] if location else original)
            compared += 1
    assert compared >= 10
