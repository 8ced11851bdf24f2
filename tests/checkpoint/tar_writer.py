"""Writes the tar format of PyTorch 0.1, which today's PyTorch reads but no longer writes."""

import io
import pickle
import struct
import tarfile

import torch
from torch import nn


def dumps(value):
    return pickle.dumps(value, 2)


class Pickler(pickle.Pickler):
    def __init__(self, file):
        super().__init__(file, 2)
        self.tensors, self.classes = [], set()

    def reducer_override(self, value):
        if isinstance(value, nn.Parameter):
            return nn.Parameter, (), (value.data, None, None, value.requires_grad, False)
        return NotImplemented

    def persistent_id(self, value):
        if type(value) is torch.Tensor:
            self.tensors.append(value)
            return str(len(self.tensors))
        if isinstance(value, type) and issubclass(value, nn.Module) and value not in self.classes:
            self.classes.add(value)
            return value, None, None
        return None


def saved_as_tar(value, device="cpu"):
    """A tensor with an offset is stored on a view of its storage, as cuDNN's flat weights were."""
    pickled = io.BytesIO()
    pickler = Pickler(pickled)
    pickler.dump(value)
    tensors, storages, views = [], {}, []
    for key, tensor in enumerate(pickler.tensors, 1):
        storage, offset = tensor.storage(), tensor.storage_offset()
        address = storage._cdata
        heading = dumps((address, device, getattr(torch, storage.pickle_storage_type())))
        storages[address] = heading + struct.pack("<q", storage.size()) + bytes(storage.untyped())
        if offset:
            views.append((-key, address, 1, storage.size() - 1))
            address, offset = -key, offset - 1
        layout = struct.pack(f"<2i{2 * tensor.ndim + 1}q", tensor.ndim, -1, *tensor.shape, *tensor.stride(), offset)
        tensors.append(dumps((key, address, None)) + layout)

    members = {
        "sys_info": dumps({"protocol_version": 1000, "little_endian": True}),
        "pickle": pickled.getvalue(),
        "tensors": dumps(len(tensors)) + b"".join(tensors),
        "storages": dumps(len(storages)) + b"".join(storages.values()) + dumps(views),
    }
    archive = b""
    for name, contents in members.items():
        header = tarfile.TarInfo(name)
        # A fraction of a second makes an extended header.
        header.size, header.mtime = len(contents), 0.5 if name == "sys_info" else 0
        archive += header.tobuf(tarfile.PAX_FORMAT) + contents + bytes(-len(contents) % 512)
    return archive
