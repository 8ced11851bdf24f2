"""Images from the folder to the prediction."""

import json
import os
import random
from pathlib import Path

import torch
from PIL import Image, ImageDraw

NETWORK = "Flatten, Linear(?, 16), ReLU, Linear(?, ?)"
LATIN = os.fsdecode(b"caf\xe9"), os.fsdecode(b"caf\xe8")


def write_bars(folder, save, classes=("across", "down"), extension="png"):
    """A bar across or down, in white on black, for `save` to store in its own way."""
    random.seed(0)
    for label, name in enumerate(classes):
        Path(folder, name).mkdir(parents=True)
        for number in range(40):
            image, at = Image.new("L", (16, 16)), random.randint(6, 8)
            ImageDraw.Draw(image).rectangle((at, 0, at + 2, 15) if label else (0, at, 15, at + 2), 255)
            image.putpixel((number % 16, number // 16), 90)
            save(image, Path(folder, name, f"{number}.{extension}"))


def train(cairn, source, **data):
    cairn.train(network=NETWORK, data={"source": source} | data, epochs=30)


def wrong_answers(cairn, folder):
    cairn("predict", "run", folder, "--out", "answers.csv")
    rows = [line.split(",") for line in Path("answers.csv").read_text(encoding="utf-8").splitlines()[1:]]
    assert len(rows) == 80
    return [file for file, answer, *_ in rows if not file.startswith(answer + "/")]


def test_a_picture_gets_one_answer_however_it_is_stored(cairn):
    exif = Image.Exif()
    exif[274] = 6
    write_bars("plain", Image.Image.save)
    write_bars("turned", lambda image, file: image.rotate(90).save(file, exif=exif), extension="jfif")
    write_bars("deep", lambda image, file: image.convert("I").point(lambda v: v * 200 + 999).convert("I;16").save(file))
    write_bars("clear", lambda image, file: Image.merge("LA", (Image.new("L", image.size, 255), image)).save(file))
    write_bars("gif", Image.Image.save, extension="gif")
    train(cairn, "plain")
    for folder in ("plain", "turned", "deep", "clear", "gif"):
        assert wrong_answers(cairn, folder) == []


def test_classes_whose_names_are_not_utf8_stay_apart(cairn):
    write_bars("bars", Image.Image.save, LATIN)
    train(cairn, "bars")
    cairn("evaluate", "run")
    cairn("resume", "run", "--epochs", 31)
    assert wrong_answers(cairn, "bars") == []
    cairn("export", "run", "--out", "python")
    classes = [r"caf\xE8", r"caf\xE9"]
    assert torch.load("run/latest.pt", weights_only=True)["cairn"]["classes"] == classes
    assert json.loads(Path("python/preprocessing.json").read_text(encoding="utf-8"))["classes"] == classes


def test_a_run_finds_data_whose_path_is_not_utf8(cairn):
    write_bars(LATIN[0], Image.Image.save)
    write_bars(LATIN[1], Image.Image.save, ("other", "classes"))
    cairn("data", LATIN[0])
    experiment = cairn.experiment(NETWORK, {"source": "absent"})
    cairn("train", experiment, "--set", f"data.source={LATIN[0]}", "--out", "run")
    cairn("evaluate", "run")
    cairn("resume", "run", "--epochs", 6)
    cairn("train", "run/experiment.toml", "--out", "again")
    cairn("export", "run", "--out", "python")
    assert Path("python/data.pt").exists()
    assert torch.load("again/latest.pt", weights_only=True)["cairn"]["classes"] == ["across", "down"]
