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
IMAGE_TYPES = {".jpg", ".jpeg", ".png", ".bmp", ".ppm", ".pgm", ".tif", ".tiff", ".webp"}


def spelling(cell: str) -> str:
    """One for each value, as Cairn has it: 1.0 and 01 are both 1."""
    cell = unicodedata.normalize("NFC", cell.strip()).replace("\xa0", " ")
    if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)", cell) and abs(number := float(cell)) < 1e15:
        return str(int(number) if number.is_integer() else number)
    return cell


OWN_MISSING = {spelling(cell) for cell in PREPROCESSING["missing"]}


def encode_cell(cell: str, column: dict[str, Any]) -> list[float]:
    if column["kind"] == "category":
        label = spelling(cell)
        return [float(label == level) for level in column["levels"]]
    known = (
        cell.lower() not in MISSING and not (OWN_MISSING and spelling(cell) in OWN_MISSING) and not column["constant"]
    )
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
    return torch.tensor([[x for c in columns for x in encode_cell(row[c["name"]].strip(), c)] for row in rows])


def scale_images(pixels: Tensor) -> Tensor:
    mean, std = (torch.tensor(PREPROCESSING[key]).view(-1, 1, 1) for key in ("mean", "std"))
    return (pixels / 255 - mean) / std


def read_image(path: Path) -> Tensor:
    from PIL import Image

    channels, height, width = PREPROCESSING["shape"]
    image = Image.open(path).convert("L" if channels == 1 else "RGB").resize((width, height), Image.Resampling.BILINEAR)
    pixels = torch.frombuffer(bytearray(image.tobytes()), dtype=torch.uint8)
    return scale_images(pixels.view(height, width, channels).permute(2, 0, 1))


def class_indices(outputs: Tensor) -> Tensor:
    return outputs.argmax(1) if outputs.shape[1] > 1 else (outputs[:, 0] > PREPROCESSING["threshold"]).long()


def as_text(name: str) -> str:
    """Stops a spreadsheet from running a name as a formula."""
    is_number = name.removeprefix("-").replace(".", "", 1).isdigit()
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) and not is_number else name


def main(path: Path) -> None:
    columns: dict[str, list[Any]] = {}
    if "shape" in PREPROCESSING:
        files = sorted(f for f in path.rglob("*") if f.suffix.lower() in IMAGE_TYPES) if path.is_dir() else [path]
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
