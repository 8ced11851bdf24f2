"""Prints predictions as CSV.

python predict.py TABLE.csv          UTF-8, with a header, decimal points and ISO dates
python predict.py IMAGE_OR_FOLDER    needs Pillow
"""

import csv
import json
import math
import re
import sys
import unicodedata
from datetime import datetime
from pathlib import Path
from typing import Any

import torch
from model import load_model
from torch import Tensor

PREPROCESSING = json.loads((Path(__file__).parent / "preprocessing.json").read_text(encoding="utf-8"))
MISSING = {"", "na", "n/a", "nan", "null", "?"}
IMAGE_TYPES = "jpg jpeg jfif jpe jif pjpeg pjp mpo png apng gif bmp pbm pgm ppm pnm tif tiff webp"
SPELLING = PREPROCESSING.get("spelling") or {"missing_codes": [], "kept_numbers": {}}


def meaning(cell: str) -> str | float:
    """What stays the same when a spreadsheet saves it again: 1.0 and 01 are both 1, and TRUE is True."""
    return float(cell) if re.fullmatch(r"-?(\d{1,15}\.?\d*|\.\d+)", cell) else cell.lower()


def missing_marks(name: str) -> set[str | float]:
    """What means no value in this column, besides the usual words."""
    codes = set(SPELLING["missing_codes"]) - set(SPELLING["kept_numbers"].get(name, []))
    return codes | {meaning(cell) for cell in PREPROCESSING["missing"]}


def levels_of(cells: set[str], levels: list[str]) -> dict[str, str]:
    """For each cell that is a level, or another spelling of just one that the column lacks, that level."""
    found = {}
    for cell in cells:
        alike = [cell] if cell in levels else [level for level in levels if meaning(level) == meaning(cell)]
        if len(alike) == 1 and (alike[0] == cell or alike[0] not in cells or not PREPROCESSING["spelling"]):
            found[cell] = alike[0]
    return found


def encode_column(cells: list[str], column: dict[str, Any]) -> list[list[float]]:
    if column["kind"] != "category":
        marks = missing_marks(column["name"])
        return [encode_number("" if marks and meaning(cell) in marks else cell, column) for cell in cells]
    known = levels_of(set(cells), column["levels"])
    return [[float(known.get(cell) == level) for level in column["levels"]] for cell in cells]


def encode_number(cell: str, column: dict[str, Any]) -> list[float]:
    known = cell.lower() not in MISSING and not column["constant"]
    if not known:
        value = column["fill"]
    elif column["kind"] == "date":
        value = (datetime.fromisoformat(cell) - datetime(1970, 1, 1)).total_seconds() / 86400
    else:
        value = float(cell)
    inputs = [(value - column["mean"]) / column["std"]]
    for period in column.get("periods", []):
        angle = 2 * math.pi * value / period
        inputs += [round(wave(angle) * 4096) / 4096 if known else 0.0 for wave in (math.sin, math.cos)]
    return inputs


def read_table(path: Path) -> Tensor:
    columns = PREPROCESSING["columns"]
    with path.open(newline="", encoding="utf-8-sig") as file:
        names = {column["name"] for column in columns}
        header = file.readline()
        delimiter = max(
            ",;\t", key=lambda mark: len(names.intersection(next(csv.reader([header], delimiter=mark), [])))
        )
        file.seek(0)
        table = csv.DictReader(file, delimiter=delimiter, restval="")
        table.fieldnames = [" ".join(unicodedata.normalize("NFC", name).split()) for name in table.fieldnames or []]
        if absent := [column["name"] for column in columns if column["name"] not in table.fieldnames]:
            sys.exit(f"The first line of {path} does not name these columns: {', '.join(absent)}")
        rows = list(table)
    blocks = []
    for column in columns:
        cells = [unicodedata.normalize("NFC", row[column["name"]].strip()).replace("\xa0", " ") for row in rows]
        if column.get("missing_share", 0) ** len(cells) < 0.01 and not column.get("constant") and not any(cells):
            sys.exit(f"{path} has no value at all for {column['name']}")
        blocks.append(torch.tensor(encode_column(cells, column)))
    return torch.cat(blocks, 1)


def scale_images(pixels: Tensor) -> Tensor:
    mean, std = (torch.tensor(PREPROCESSING[key]).view(-1, 1, 1) for key in ("mean", "std"))
    return (pixels / 255 - mean) / std


def read_image(path: Path) -> Tensor:
    from PIL import Image

    channels, height, width = PREPROCESSING["shape"]
    mode = "L" if channels == 1 else "RGB"
    if PREPROCESSING["raw_pixels"]:
        image = Image.open(path).convert(mode).resize((width, height), Image.Resampling.BILINEAR)
    else:
        from pictures import read_visible

        image = read_visible(path, mode, (width, height), PREPROCESSING["bits"])
    pixels = torch.frombuffer(bytearray(image.tobytes()), dtype=torch.uint8)
    return scale_images(pixels.view(height, width, channels).permute(2, 0, 1))


def probabilities(outputs: Tensor) -> Tensor:
    are_logits = PREPROCESSING["outputs"] == "logits"
    if outputs.shape[1] > 1:
        return outputs.softmax(1) if are_logits else outputs
    return torch.cat([-outputs, outputs], 1).sigmoid() if are_logits else torch.cat([1 - outputs, outputs], 1)


def class_indices(outputs: Tensor) -> Tensor:
    if threshold := PREPROCESSING["threshold"]:
        is_found = probabilities(outputs)[:, threshold["class"]] >= threshold["probability"]
        return torch.where(is_found, threshold["class"], 1 - threshold["class"])
    return probabilities(outputs).argmax(1)


def as_text(name: str) -> str:
    """Stops a spreadsheet from running a name as a formula."""
    is_number = name.removeprefix("-").replace(".", "", 1).isdigit()
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) and not is_number else name


def main(path: Path) -> None:
    columns: dict[str, list[Any]] = {}
    if "shape" in PREPROCESSING:
        types = IMAGE_TYPES.split()
        files = sorted(f for f in path.rglob("*") if f.suffix[1:].lower() in types) if path.is_dir() else [path]
        inputs = torch.stack([read_image(file) for file in files])
        columns["file"] = [as_text(str(file.relative_to(path)) if path.is_dir() else file.name) for file in files]
    else:
        inputs = read_table(path)
    model = load_model()
    with torch.no_grad():
        outputs = torch.cat([model(chunk) for chunk in torch.split(inputs, 1024)])
    if classes := PREPROCESSING["classes"]:
        columns["prediction"] = [as_text(classes[index]) for index in class_indices(outputs).tolist()]
    else:
        target = PREPROCESSING["target"]
        columns["prediction"] = (outputs[:, 0].double() * target["std"] + target["mean"]).tolist()
    csv.writer(sys.stdout, lineterminator="\n").writerows([list(columns), *zip(*columns.values(), strict=True)])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
