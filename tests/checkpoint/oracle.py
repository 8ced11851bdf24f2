"""What real PyTorch makes of checkpoints: `oracle.py COMMAND FOLDER`. The C++ tests compare Cairn with it."""

import collections
import hashlib
import math
import re
import sys
import warnings
import zipfile
from pathlib import Path

import safetensors.torch
import torch
from specimens import of_every_dtype, specimens, tar_files


def describe_tensor(name, tensor):
    plain = tensor.int_repr() if tensor.is_quantized else tensor.detach().resolve_conj().resolve_neg()
    raw = plain.contiguous().reshape(-1).view(torch.uint8).numpy().tobytes()
    dtype = str(tensor.dtype).removeprefix("torch.")
    return f"{name} {dtype} {list(tensor.shape)} {hashlib.sha256(raw).hexdigest()[:16]}\n"


def describe_refusals(path):
    """The verdict, and for the files that PyTorch can scan, the names that it objects to."""
    try:
        torch.load(path, weights_only=True, map_location="cpu")
        return "accepted\n"
    except Exception:
        pass
    try:
        return "refused\n" + "".join(
            f"{name}\n" for name in sorted(torch.serialization.get_unsafe_globals_in_checkpoint(path))
        )
    except Exception:
        return "refused\n"


def generate(folder):
    for specimen in specimens():
        (folder / specimen.name).write_bytes(specimen.contents)
        text = f"{specimen.format}\n"
        for location, tensors in specimen.weights.items():
            text += f"at '{location}'\n" + "".join(describe_tensor(*item) for item in tensors.items())
        (folder / f"{specimen.name}.weights").write_text(text)
        (folder / f"{specimen.name}.refusals").write_text(describe_refusals(folder / specimen.name))

    numbers = {name: tensor for name, tensor in of_every_dtype(256).items() if not name.startswith(("bits", "float4"))}
    numbers["complex32"] = torch.tensor([3 + 4j], dtype=torch.complex32)
    numbers["complex64"] = numbers["complex128"] = torch.tensor([5 + 12j])
    numbers["float16"] = torch.arange(-(2**15), 2**15).to(torch.int16).view(torch.float16)
    pairs = {
        name: (tensor, (tensor.cfloat().abs() if tensor.is_complex() else tensor).float())
        for name, tensor in numbers.items()
    }
    pairs |= {name: (tensor, tensor.dequantize()) for name, tensor in torch.load(folder / "quantized.pt").items()}
    torch.save(pairs, folder / "floats")

    # The tar files are written here, and not by PyTorch, which must therefore agree on what they hold.
    for specimen in tar_files():
        (folder / "check").write_bytes(specimen.contents)
        loaded = torch.load(folder / "check", weights_only=False, map_location="cpu")
        for location, tensors in specimen.weights.items():
            torch.testing.assert_close(loaded[location].state_dict() if location else loaded, tensors, rtol=0, atol=0)


def seeds(folder):
    """Without checksums, which would hide the rest of a zip file's reader from a fuzzer."""
    checksum = re.compile(rb"(?<=PK\x01\x02.{12}).{4}", re.DOTALL)
    for specimen in specimens():
        (folder / specimen.name).write_bytes(checksum.sub(bytes(4), specimen.contents))


def hollow(folder):
    """A file of 4.8 GB whose tensors are holes, which take neither time nor disk space."""
    with torch.serialization.skip_data():
        torch.save({f"{i}.weight": torch.empty(2_000_000) for i in range(600)}, folder / "hollow.pt")


def refusals(folder):
    for path in sorted(folder.iterdir()):
        print(f"== {path.name}\n{describe_refusals(path)}", end="")


def check_written(folder):
    """Loads what python_test.cpp has saved."""
    assert zipfile.ZipFile(folder / "values.pt").testzip() is None
    for mmap in (False, True):
        value = torch.load(folder / "values.pt", weights_only=True, mmap=mmap)
        assert math.isnan(value.pop("nan"))
        assert torch.equal(value.pop("scalar"), torch.tensor(2.5))
        model = value.pop("model")
        assert type(model) is collections.OrderedDict and model._metadata == {"": {"version": 1}}
        assert torch.equal(model["weight"], torch.arange(6.0).reshape(2, 3).T)
        assert model["weight"].data_ptr() % 64 == 0
        assert type(value["milestones"]) is collections.Counter
        assert value == {
            "numbers": [0, 255, 256, -1, 2**31, -(2**63), 0.1, -math.inf],
            "others": (None, True, False, "é😀", b"\x00\xff", (), [], {}, {7}),
            3: "an integer key",
            "milestones": {2: 1},
        }
        for name in ("dtypes.pt", "quantized.pt", "views.pt"):
            original, copy = (torch.load(folder / file, mmap=mmap) for file in (name, f"copy_{name}"))
            assert [describe_tensor(*item) for item in copy.items()] == [
                describe_tensor(*item) for item in original.items()
            ]
            assert all(torch.equal(copy[key], tensor) for key, tensor in original.items() if tensor.is_quantized)

    original = torch.load(folder / "dtypes.pt")
    copy = safetensors.torch.load_file(folder / "copy.safetensors")
    assert len(copy) > 10
    assert all(describe_tensor(name, tensor) == describe_tensor(name, original[name]) for name, tensor in copy.items())
    many = torch.load(folder / "many.pt", weights_only=True)
    assert len(many) == 2**16 and many[-1].item() == 2**16 - 1
    print("ok")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    commands = {
        "generate": generate,
        "seeds": seeds,
        "hollow": hollow,
        "refusals": refusals,
        "check-written": check_written,
    }
    commands[sys.argv[1]](Path(sys.argv[2]))
