"""Trains the network again from its seed, prints each epoch as CSV, and keeps the best in retrained.pt.

data.pt holds the fit and validation rows as the run prepared them.
"""

import math
from pathlib import Path
from typing import Any

import torch
from model import build_model
from predict import PREPROCESSING, outputs_for, probabilities, scale_array, scale_images, stored_form
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset

HERE = Path(__file__).parent
# <settings>
SEED = 42
EPOCHS = 40
BATCH_SIZE: int | None = 64
DROP_LAST = False
PATIENCE: int | None = None
MONITOR = "val_loss"
CLIP_NORM: float | None = None
CLIP_VALUE: float | None = None
FROZEN: list[str] = []
RATE_FROM_EPOCH: dict[int, float] = {}
# </settings>


def compute_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    # <loss>
    loss: Tensor = nn.MSELoss()(outputs, targets[:, None])
    # </loss>
    return loss


def build_optimizer(model: nn.Module) -> tuple[torch.optim.Optimizer, Any]:
    # <optimizer>
    optimizer = torch.optim.Adam(model.parameters())
    scheduler = None
    # </optimizer>
    return optimizer, scheduler


def scaled(name: str, rows: Tensor) -> Tensor:
    """Only pixels are stored unscaled, as bytes."""
    if rows.dtype != torch.uint8:
        return rows
    return scale_array(rows, stored_form(name)) if "arrays" in PREPROCESSING else scale_images(rows)


def load_rows(split: str) -> list[Tensor]:
    """The inputs, and then the targets."""
    *inputs, targets = torch.load(HERE / "data.pt", weights_only=True)[split]
    return [*map(scaled, PREPROCESSING["inputs"], inputs), targets]


def train_epoch(model: nn.Module, optimizer: torch.optim.Optimizer, batches: Any) -> float:
    model.train()
    for name, module in model.named_modules():
        if name in FROZEN:
            for part in module.modules():
                part.training = not hasattr(part, "running_mean")
    needs_two_rows = BATCH_SIZE != 1 and any(isinstance(module, nn.BatchNorm1d) for module in model.modules())
    total, rows = 0.0, 0
    for *inputs, targets in batches:
        if len(targets) == 1 and needs_two_rows:
            continue
        optimizer.zero_grad()
        loss = compute_loss(model(*inputs), targets)
        torch.autograd.backward(loss)
        if CLIP_NORM:
            nn.utils.clip_grad_norm_(model.parameters(), CLIP_NORM)
        if CLIP_VALUE:
            nn.utils.clip_grad_value_(model.parameters(), CLIP_VALUE)
        optimizer.step()
        total += loss.item() * len(targets)
        rows += len(targets)
    return total / rows


def mean_auc(chances: Tensor, targets: Tensor) -> float:
    """Of each class against the rest."""
    areas = []
    for label in set(targets.long().tolist()):
        own, rest = chances[targets == label, label], chances[targets != label, label].sort().values
        passed = torch.searchsorted(rest, own) + torch.searchsorted(rest, own, right=True)
        areas.append(passed.double().mean().item() / 2 / len(rest))
    return sum(areas) / len(areas)


def validate(model: nn.Module, rows: list[Tensor]) -> tuple[float, float, float]:
    *inputs, targets = rows
    outputs = outputs_for(model.eval(), inputs)
    loss = compute_loss(outputs, targets).item()
    if not PREPROCESSING["classes"]:
        return loss, math.nan, math.nan
    chances = probabilities(outputs)
    auc = mean_auc(chances, targets) if MONITOR == "val_auc" else math.nan
    return loss, (chances.argmax(1) == targets).double().mean().item(), auc


def main() -> None:
    fit, validation = load_rows("fit"), load_rows("validation")
    torch.manual_seed(SEED)
    model = build_model()
    for name, parameter in model.named_parameters():
        parameter.requires_grad &= not any(f"{name}.".startswith(f"{layer}.") for layer in FROZEN)
    optimizer, scheduler = build_optimizer(model)
    generator = torch.Generator().manual_seed(SEED)
    loader = DataLoader(TensorDataset(*fit), BATCH_SIZE, shuffle=True, drop_last=DROP_LAST, generator=generator)

    best, best_epoch = math.inf, 0
    print("epoch,fit_loss,val_loss,val_accuracy")
    for epoch in range(1, EPOCHS + 1):
        if epoch in RATE_FROM_EPOCH:
            optimizer.param_groups[0]["lr"] = RATE_FROM_EPOCH[epoch]
        fit_loss = train_epoch(model, optimizer, loader if BATCH_SIZE else [fit])
        val_loss, val_accuracy, val_auc = validate(model, validation)
        print(epoch, fit_loss, val_loss, val_accuracy, sep=",")
        if isinstance(scheduler, torch.optim.lr_scheduler.ReduceLROnPlateau):
            scheduler.step(val_loss if scheduler.mode == "min" else val_accuracy)
        elif scheduler:
            scheduler.step()
        score = {"val_loss": val_loss, "val_accuracy": -val_accuracy, "val_auc": -val_auc}[MONITOR]
        if score < best:
            best, best_epoch = score, epoch
            torch.save(model.state_dict(), HERE / "retrained.pt")
        if PATIENCE and epoch - best_epoch >= PATIENCE:
            break


if __name__ == "__main__":
    main()
