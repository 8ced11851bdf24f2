"""Training on flipped and cropped images follows PyTorch, given the same draws."""

from pathlib import Path

import pytest
import torch
from PIL import Image
from script import Script
from torch.nn import functional

NETWORK = "Flatten(), Linear(720, 2)"
MEAN, DEVIATION = [0.4, 0.5, 0.7], [0.3, 0.25, 0.2]


def normalised(pixels):
    return (pixels / 255 - torch.tensor(MEAN)[:, None, None]) / torch.tensor(DEVIATION)[:, None, None]


@pytest.mark.parametrize(("flip", "padding"), [(True, 0), (False, 2), (True, 3)])
def test_flip_and_crop_are_what_pytorch_makes(cairn, random, flip, padding):
    for label in ("a", "b"):
        Path("noise", label).mkdir(parents=True)
        for number in range(50):
            pixels = random.integers(256, size=(12, 20, 3)).astype("uint8")
            Image.fromarray(pixels).save(f"noise/{label}/{number}.png")
    recipe = {"optimizer": "SGD(lr=0.01)", "batch_size": 40}
    data = {"source": "noise", "size": [12, 20], "mean": MEAN, "std": DEVIATION}
    cairn.train(network=NETWORK, data=data, flip=flip, crop_padding=padding, threads=2, **recipe)
    cairn("export", "run", "--out", "python")
    (pixels, labels), (held_out, answers) = torch.load("python/data.pt").values()

    # Each image is one crop of its black-padded self, mirrored or not, and all are equally likely.
    padded = functional.pad(pixels, [padding] * 4)
    corners = range(2 * padding + 1)
    crops = [padded[..., top : top + 12, left : left + 20] for left in corners for top in corners]
    choices = normalised(torch.stack(crops + [crop.flip(-1) for crop in crops if flip]))

    validation = normalised(held_out), answers.long()
    script = Script(
        NETWORK, (torch.arange(len(pixels)), labels.long()), validation, loss="CrossEntropyLoss()", **recipe
    )
    loader = script.batches
    for epoch in cairn.metrics("run"):
        draws = torch.empty(len(pixels), dtype=torch.long).random_(len(choices)).split(recipe["batch_size"])
        script.batches = [(choices[draw, rows], targets) for (rows, targets), draw in zip(loader, draws, strict=True)]
        expected = script.epoch()
        assert {key: epoch[key] for key in expected} == pytest.approx(expected, rel=1e-4)
