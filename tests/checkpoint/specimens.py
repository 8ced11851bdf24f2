"""Files of every kind that Cairn opens, made by real PyTorch, each with the weights that Cairn should find in it."""

import argparse
import collections
import io
import os
import pickle
import zipfile
from dataclasses import dataclass, field

import numpy as np
import safetensors.torch
import torch
from tar_writer import saved_as_tar
from torch import nn


@dataclass
class Specimen:
    name: str
    contents: bytes
    format: str
    weights: dict = field(default_factory=dict)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3), nn.Linear(3, 1, bias=False))
        self.register_buffer("mask", torch.ones(2))
        self.gain = nn.Parameter(torch.rand(1))
        self.plain_attribute = torch.zeros(1)

    def forward(self, x):
        return self.body(x * self.mask) * self.gain + self.plain_attribute


class Tagged(torch.Tensor):
    pass


class Settings(dict):
    pass


class Command:
    """Would make a folder if it were ever unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


def saved(value, legacy=False, protocol=2):
    buffer = io.BytesIO()
    torch.save(value, buffer, pickle_protocol=protocol, _use_new_zipfile_serialization=not legacy)
    return buffer.getvalue()


def in_both_formats(name, value, weights, protocol=2):
    yield Specimen(f"{name}.pt", saved(value, False, protocol), "zip", weights)
    yield Specimen(f"{name}_legacy.pth.tar", saved(value, True, protocol), "legacy", weights)


def rezipped(contents, change=lambda name, record: record, **options):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(contents)) as source, zipfile.ZipFile(buffer, "w", **options) as target:
        for name in source.namelist():
            target.writestr(name, change(name, source.read(name)))
    return buffer.getvalue()


def of_every_dtype(patterns=16):
    """With 256 patterns, each eight-bit type has every value that it can hold."""
    names = """uint8 int8 int16 int32 int64 uint16 uint32 uint64 float16 bfloat16 float32 float64 complex32 complex64
        complex128 float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz float8_e8m0fnu float4_e2m1fn_x2 bits8
        bits16 bits1x8 bits2x4 bits4x2""".split()
    tensors = {name: torch.randperm(256)[:patterns].to(torch.uint8).view(getattr(torch, name)) for name in names}
    return tensors | {"bool": torch.tensor([True, False])}


def tensor_kinds():
    tensors = of_every_dtype()
    yield Specimen("dtypes.pt", saved(tensors), "zip", {"": tensors})
    base = torch.rand(2, 3, 4)
    waves = torch.rand(3, dtype=torch.complex64)
    views = {
        "permuted": base.permute(2, 0, 1),
        "offset": base[1, 1:, ::2],
        "tied": base,
        "expanded": base[0, 0].expand(3, 4),
        "scalar": base[1, 2, 3],
        "empty": torch.zeros(0, 3),
        "conjugated": waves.conj(),
        "negated": base._neg_view(),
    }
    yield from in_both_formats("views", views, {"": views})
    yield from in_both_formats("bare", base, {"": {"tensor": base}})
    yield from in_both_formats("list", [base, waves], {"": {"0": base, "1": waves}})
    subclassed = {"w": base.as_subclass(Tagged)}
    yield from in_both_formats("subclass", subclassed, {"": {"w": base}})

    scales, zero_points = torch.tensor([0.1, 0.2, 0.3]), torch.tensor([0, 1, 2])
    quantized = {
        "whole": torch.quantize_per_tensor(base, 0.01, 3, torch.quint8),
        "channels": torch.quantize_per_channel(base, scales, zero_points, 1, torch.qint8),
    }
    yield from in_both_formats("quantized", quantized, {"": quantized})
    coo, csr = torch.eye(2).to_sparse(), torch.eye(2).to_sparse_csr()
    parts = {"a.indices": coo.indices(), "a.values": coo.values(), "b.crow_indices": csr.crow_indices()}
    parts |= {"b.col_indices": csr.col_indices(), "b.values": csr.values()}
    yield from in_both_formats("sparse", {"a": coo, "b": csr, "c": torch.empty(2, device="meta")}, {"": parts})


def containers():
    state = nn.Linear(2, 2).state_dict()
    for protocol in range(1, 6):
        value = {"model": state, "text": "é\\\n😀", "numbers": [2**70, -(2**40), 0.5, True, None], "set": {1}}
        yield from in_both_formats(f"protocol{protocol}", value, {"model": state}, protocol)
    for protocol in range(6):
        value = {"model": state, "args": argparse.Namespace(lr=0.1), "array": np.arange(3.0), "d": Settings(a=b"\xff")}
        yield Specimen(f"plain{protocol}.pkl", pickle.dumps(value, protocol), "pickle", {"model": state})

    plain = saved(state)
    yield Specimen("deflated.bin", rezipped(plain, compression=zipfile.ZIP_DEFLATED), "zip", {"": state})
    usual, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 0
    yield Specimen("zip64.pt", rezipped(plain), "zip", {"": state})
    zipfile.ZIP64_LIMIT = usual

    def to_big_endian(name, record):
        if "/data/" in name:
            return np.frombuffer(record, np.float32).byteswap().tobytes()
        return b"big" if name.endswith("byteorder") else record

    yield Specimen("big_endian.pt", rezipped(plain, to_big_endian), "zip", {"": state})
    on_gpu = rezipped(plain, lambda name, record: record.replace(b"\3\0\0\0cpu", b"\6\0\0\0cuda:0"))
    yield Specimen("cuda.pt", on_gpu, "zip", {"": state})
    tensors = {name: tensor for name, tensor in of_every_dtype().items() if name in ("float64", "bfloat16", "bool")}
    contents = safetensors.torch.save(tensors, {"note": "é"})
    in_file_order = {name: tensors[name] for name in ("float64", "bfloat16", "bool")}
    yield Specimen("mixed.safetensors", contents, "safetensors", {"": in_file_order})


def tar_files():
    state = nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3)).state_dict(keep_vars=True)
    yield Specimen("state.tar.pth", saved_as_tar(state), "tar", {"": state})
    base = torch.rand(3, 4)
    views = {"whole": base, "turned": base.T, "part": base[1:, ::2], "half": base.half(), "none": torch.zeros(0).long()}
    yield Specimen("views.tar.pth", saved_as_tar(views, "cuda:1"), "tar", {"": views})
    layer = nn.Linear(2, 1)
    yield Specimen("whole.tar.pth", saved_as_tar({"epoch": 3, "net": layer}), "tar", {"net": layer.state_dict()})


def training_checkpoints():
    net = nn.Linear(2, 1)
    optimizer = torch.optim.Adam(net.parameters())
    net(torch.rand(4, 2)).sum().backward()
    optimizer.step()
    state = net.state_dict()
    value = {
        "epoch": 3,
        "loss": torch.tensor(0.5),
        "best": np.float64(0.25),
        "model": state,
        "opt": optimizer.state_dict(),
        "scheduler": torch.optim.lr_scheduler.MultiStepLR(optimizer, [2, 4]).state_dict(),
        "generator": torch.zeros(8, dtype=torch.uint8),
        "class_weights": torch.ones(3),
        "args": argparse.Namespace(lr=0.1, device=torch.device("cpu"), classes=np.array(["cat", "été"])),
        "train_losses": [torch.tensor(1.0), torch.tensor(0.5)],
        "history": [{"epoch": 1, "val_acc": 0.5}, {"epoch": 2, "val_acc": 0.75}],
        "metrics": collections.defaultdict(list, mae=np.array([3.0, 2.0])),
    }
    yield from in_both_formats("training", value, {"model": state})
    yield from in_both_formats("optimizer", optimizer.state_dict(), {})
    several = {"generator": state, "ema": {"decay": 0.9, "state_dict": dict(state)}, "whole_optimizer": optimizer}
    yield from in_both_formats("several", several, {"generator": state, "ema.state_dict": state})
    mixed = {"p": net.weight, "t": torch.rand(2), "unknown": Command("cairn-must-never-make-this")}
    yield from in_both_formats("mixed", mixed, {"": {"p": net.weight, "t": mixed["t"]}})

    grid = np.arange(6).reshape(2, 3)
    arrays = {"c": grid.astype("f2"), "fortran": np.asfortranarray(grid), "big": grid.astype(">f4"), "flags": grid > 2}
    expected = {name: torch.tensor(array.astype(array.dtype.newbyteorder("="))) for name, array in arrays.items()}
    for protocol in (2, 5):
        yield from in_both_formats(f"numpy{protocol}", arrays, {"": expected}, protocol)


def modules():
    net = Net()
    for name, compiled in [("scripted", torch.jit.script(net)), ("traced", torch.jit.trace(net, torch.rand(4, 2)))]:
        buffer = io.BytesIO()
        torch.jit.save(compiled, buffer)
        yield Specimen(f"{name}.pt", buffer.getvalue(), "torchscript", {"": compiled.state_dict()})
    net.register_buffer("cache", torch.ones(1), persistent=False)
    net.again = net.body[0]
    net.body[0].__dict__["owner"] = net
    yield from in_both_formats("whole", net, {"": net.state_dict()})
    layer = nn.Linear(1, 1)
    for protocol in (1, 4):
        yield from in_both_formats(f"layer{protocol}", {"net": layer}, {"net": layer.state_dict()}, protocol)


def specimens():
    torch.manual_seed(0)
    for family in (tensor_kinds, containers, tar_files, training_checkpoints, modules):
        yield from family()
