"""The training script that a PyTorch user would write, as the oracle."""

import re

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


def build(text, **more):
    text = re.sub(r"weight=(\[.*?\])", r"weight=torch.tensor(\1).float()", text)
    return eval(text, {"torch": torch, **vars(nn), **vars(torch.optim), **vars(torch.optim.lr_scheduler), **more})


class Script:
    def __init__(
        self, network, fit, validation, optimizer="Adam()", scheduler="", loss="MSELoss()", batch_size=64, **options
    ):
        torch.manual_seed(42)
        self.model = build(f"Sequential({network})")
        self.optimizer = build(optimizer.replace("(", "(parameters, ", 1), parameters=self.model.parameters())
        self.scheduler = (
            build(scheduler.replace("(", "(optimizer, ", 1), optimizer=self.optimizer) if scheduler else None
        )
        self.generator = torch.Generator().manual_seed(42)
        self.loss, self.validation, self.options = build(loss), validation, options
        self.batches = [fit]
        if batch_size != "all":
            self.batches = DataLoader(
                TensorDataset(*fit),
                batch_size,
                True,
                generator=self.generator,
                drop_last=options.get("drop_last", False),
            )

    def validate(self):
        with torch.no_grad():
            return self.loss(self.model.eval()(self.validation[0]), self.validation[1]).item()

    def epoch(self):
        self.model.train()
        total, rows, rate = 0, 0, self.optimizer.param_groups[0]["lr"]
        for inputs, targets in self.batches:
            self.optimizer.zero_grad()
            loss = self.loss(self.model(inputs), targets)
            loss.backward()
            if "clip_grad_norm" in self.options:
                nn.utils.clip_grad_norm_(self.model.parameters(), self.options["clip_grad_norm"])
            if "clip_grad_value" in self.options:
                nn.utils.clip_grad_value_(self.model.parameters(), self.options["clip_grad_value"])
            self.optimizer.step()
            total, rows = total + loss.item() * len(inputs), rows + len(inputs)
        val_loss = self.validate()
        if self.scheduler:
            self.scheduler.step(*[val_loss] * isinstance(self.scheduler, torch.optim.lr_scheduler.ReduceLROnPlateau))
        return {"fit_loss": total / rows, "val_loss": val_loss, "lr": rate}

    def load(self, checkpoint):
        self.model.load_state_dict(checkpoint["model"], strict=True)
        self.optimizer.load_state_dict(checkpoint["optimizer"])
        if self.scheduler:
            self.scheduler.load_state_dict(checkpoint["scheduler"])
        self.generator.set_state(checkpoint["generator"])
