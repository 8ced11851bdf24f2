"""Python PyTorch on the network and the very rows of a run that Cairn has exported."""

import json
import runpy
import time

import torch
from torch.utils.data import DataLoader, TensorDataset


class Peer:
    """One way to train: tensors in memory, a fused optimizer where there is one, and nothing saved."""

    def __init__(self, exported, optimizer, scheduler, batch, threads, channels_last=False, compiled=False):
        self.threads = threads
        self.layout = torch.channels_last if channels_last else torch.contiguous_format
        self.is_regression = not json.loads((exported / "preprocessing.json").read_text())["classes"]
        self.fit, self.validation = map(self.prepared, torch.load(exported / "data.pt").values())
        self.batch = len(self.fit[0]) if batch == "all" else batch
        self.model = runpy.run_path(exported / "model.py")["build_model"]().to(memory_format=self.layout)
        self.forward = torch.compile(self.model) if compiled else self.model
        fused = "fused=True" if optimizer.startswith(("SGD", "Adam")) else "foreach=True"
        self.optimizer = eval(
            optimizer.replace("(", f"(parameters, {fused}, "),
            {**vars(torch.optim), "parameters": self.model.parameters()},
        )
        self.scheduler = scheduler and eval(
            scheduler.replace("(", "(optimizer, "), {**vars(torch.optim.lr_scheduler), "optimizer": self.optimizer}
        )
        self.loss = torch.nn.functional.mse_loss if self.is_regression else torch.nn.functional.cross_entropy

    def prepared(self, rows):
        inputs, targets = rows
        if inputs.dtype == torch.uint8:
            inputs = (inputs / 255).contiguous(memory_format=self.layout)
        return inputs, targets[:, None] if self.is_regression else targets.long()

    def batches(self):
        inputs, targets = self.fit
        if self.batch >= len(inputs):
            return [self.fit]
        return ((inputs[rows], targets[rows]) for rows in torch.randperm(len(inputs)).split(self.batch))

    def epoch(self):
        self.model.train()
        for inputs, targets in self.batches():
            self.optimizer.zero_grad()
            self.loss(self.forward(inputs), targets).backward()
            self.optimizer.step()
        self.model.eval()
        inputs, targets = self.validation
        with torch.inference_mode():
            outputs = torch.cat([self.forward(chunk) for chunk in inputs.split(128 if inputs.dim() == 4 else 4096)])
            self.loss(outputs, targets).item()
        if self.scheduler:
            self.scheduler.step()

    def seconds_per_epoch(self, least_seconds):
        torch.set_num_threads(self.threads)
        torch.set_flush_denormal(True)
        start, epochs = time.perf_counter(), 0
        while epochs == 0 or time.perf_counter() - start < least_seconds:
            self.epoch()
            epochs += 1
        return (time.perf_counter() - start) / epochs


class Tutorial(Peer):
    """The usual script: a DataLoader, the default optimizer, and torch.save after every epoch."""

    def __init__(self, exported, optimizer, *rest):
        super().__init__(exported, optimizer, *rest)
        self.optimizer.param_groups[0]["fused"] = None
        self.file = exported / "tutorial.pt"

    def batches(self):
        return DataLoader(TensorDataset(*self.fit), self.batch, shuffle=True)

    def epoch(self):
        super().epoch()
        torch.save({"model": self.model.state_dict(), "optimizer": self.optimizer.state_dict()}, self.file)
