"""Prints predictions as CSV.

python predict.py TABLE.csv          UTF-8, with a header and ISO dates
python predict.py IMAGE_OR_FOLDER    needs Pillow
python predict.py ARRAYS.npz         needs NumPy
"""

import csv
import json
import math
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, NoReturn

import torch
from model import load_model
from torch import Tensor

PREPROCESSING = json.loads((Path(__file__).parent / "preprocessing.json").read_text(encoding="utf-8"))
MISSING = re.compile(
    r"[-.*_?–—…]*|#{3,}|#(n/?a|div/0!|value!|ref!|num!|name\?|null!)|n/?a|n\.a\.|<na>|-?nan|nat|null|\(null\)|\\n"
    r"|none|nil|missing|unknown|nd|n\.d\.|[-+]?inf(inity)?",
    re.IGNORECASE,
)
# By decimal mark. The other mark may separate thousands.
NUMBER = {
    mark: re.compile(rf"[-+]?(([1-9]\d?\d?([{other}]\d\d\d)+|\d+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?", re.ASCII)
    for mark, other in (".,", ",.")
}
TOTAL = re.compile(r"((grand |sub)?total[es]?|totaal|sum|summe|gesamt|mean|average|count):?", re.IGNORECASE)
IMAGE_TYPES = "jpg jpeg jfif jpe jif pjpeg pjp mpo png apng gif bmp pbm pgm ppm pnm tif tiff webp"
SPELLING = PREPROCESSING.get("spelling") or {
    "decimal": "",
    "column_decimals": {},
    "missing_codes": [],
    "kept_numbers": {},
}


def refuse(problem: str) -> NoReturn:
    sys.exit(f"{problem} This script reads only tidy CSV files; `cairn-cli predict` reads more.")


def tidied(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip(" \t\r\n\0\x1a\u200b\ufeff")


def meaning(cell: str) -> str | float:
    """What stays the same when a spreadsheet saves it again: 1.0, 1,0 and 01 are all 1, and TRUE is True."""
    is_number = re.fullmatch(r"-?(\d{1,15}[.,]?\d*|[.,]\d+)([eE][-+]?\d)?", cell, re.ASCII)
    return float(cell.replace(",", ".")) if is_number else cell.lower()


def levels_of(cells: set[str], levels: list[str]) -> dict[str, str]:
    """For each cell that is a level, or another spelling of just one that the column lacks, that level."""
    found = {}
    for cell in cells:
        alike = [cell] if cell in levels else [level for level in levels if meaning(level) == meaning(cell)]
        if len(alike) == 1 and (alike[0] == cell or alike[0] not in cells or not PREPROCESSING["spelling"]):
            found[cell] = alike[0]
    return found


def marks_shown(cells: Iterable[str]) -> Iterator[str]:
    """The decimal marks of cells that are numbers with only one of them, such as 0,5 but not 1,633."""
    fits = ([mark for mark in NUMBER if NUMBER[mark].fullmatch(cell)] for cell in cells if "," in cell or "." in cell)
    return (marks[0] for marks in fits if len(marks) == 1)


def decimal_mark(cells: list[str], name: str, rows: list[list[str]], delimiter: str) -> str:
    """The column's own cells decide; where they all are like 1,633, the file and the training table have to agree."""
    if mark := PREPROCESSING["decimal"] or next(marks_shown(cells), ""):
        return mark
    if not any(("," in cell or "." in cell) and NUMBER["."].fullmatch(cell) for cell in cells):
        return "."
    marks = set(marks_shown({tidied(cell) for row in rows for cell in row}))
    marks.update(SPELLING["column_decimals"].get(name, SPELLING["decimal"]))
    if len(marks) > 1 or not (marks or delimiter == ","):
        refuse(f"It is unclear whether the column {name!r} has decimal points or decimal commas.")
    return marks.pop() if marks else "."


def is_missing(cell: str) -> bool:
    return cell in PREPROCESSING["missing"] or bool(MISSING.fullmatch(cell))


def read_number(cell: str, name: str, mark: str) -> float:
    if NUMBER[mark].fullmatch(cell):
        return float(cell.replace(",", "") if mark == "." else cell.replace(".", "").replace(",", "."))
    return math.nan if is_missing(cell) else refuse(f"The column {name!r} has {cell!r}, which is no plain number.")


def read_days(cell: str, name: str) -> float:
    if is_missing(cell):
        return math.nan
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        refuse(f"The column {name!r} has {cell!r}, which is no ISO date.")
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp() / 86400


def read_values(cells: list[str], column: dict[str, Any], rows: list[list[str]], delimiter: str) -> Tensor:
    """NaN stands for a missing cell."""
    name = column["name"]
    if column["kind"] == "date":
        return torch.tensor([read_days(cell, name) for cell in cells], dtype=torch.float64)
    mark = decimal_mark(cells, name, rows, delimiter)
    values = torch.tensor([read_number(cell, name, mark) for cell in cells], dtype=torch.float64)
    codes = set(SPELLING["missing_codes"]) - set(SPELLING["kept_numbers"].get(name, []))
    for code in codes | {meaning(cell) for cell in PREPROCESSING["missing"]}:
        if not isinstance(code, str):
            values[values == code] = math.nan
    return values


def encode_values(values: Tensor, column: dict[str, Any]) -> Tensor:
    known = ~values.isnan() & (not column["constant"])
    inputs = [(values.where(known, column["fill"]) - column["mean"]) / column["std"]]
    for period in column.get("periods", []):
        angle = 2 * math.pi * values.fmod(period) / period
        inputs += [((wave * 4096).round() / 4096).where(known, 0) for wave in (angle.sin(), angle.cos())]
    return torch.stack(inputs, 1).float()


def encode_levels(levels: list[str | None], column: dict[str, Any]) -> Tensor:
    codes = {level: code for code, level in enumerate(column["levels"])}
    values = torch.tensor([math.nan if level is None else codes[level] for level in levels], dtype=torch.float64)
    if column["coded"]:
        return encode_values(values, column)
    block = (values[:, None] == torch.arange(len(codes) - column["dropped_levels"])).double()
    if column["mean"]:
        block = (block - block.new_tensor(column["mean"])) / block.new_tensor(column["std"])
    return block.float()


def encode_column(cells: list[str], column: dict[str, Any], rows: list[list[str]], delimiter: str) -> Tensor:
    if column["kind"] == "category":
        known = levels_of(set(cells), column["levels"])
        is_empty = not known and all(map(is_missing, cells))
        block = encode_levels([known.get(cell) for cell in cells], column)
    else:
        values = read_values(cells, column, rows, delimiter)
        is_empty, block = bool(values.isnan().all()), encode_values(values, column)
    if is_empty and not column.get("constant") and column.get("missing_share", 0) ** len(cells) < 0.01:
        sys.exit(f"The column {column['name']!r} has no value at all.")
    if not block.isfinite().all():
        sys.exit(f"The column {column['name']!r} has a number that is too large for the network.")
    return block


def is_data(row: list[str], header: list[str], delimiter: str, is_last: bool) -> bool:
    """Unlike totals, a comment, a footer, a second header, or rows that a stray quotation mark has swallowed."""
    filled = [cell for cell in map(str.strip, row) if cell]
    if any(row[len(header) :]) or set(header) == set(filled) or any("\n" in cell and delimiter in cell for cell in row):
        return False
    label, is_short = filled[0], len(row) < len(header)
    is_remark = (is_short and label[0] == "#") or ((is_short or is_last) and 2 * len(filled) <= len(header))
    is_rule = len(label) > 2 and not "".join(filled).strip("-=+:")
    if not (is_remark or is_rule or TOTAL.fullmatch(label)):
        return True
    return isinstance(meaning(label), float) or any(label in one.get("levels", []) for one in PREPROCESSING["columns"])


def read_rows(path: Path, names: set[str]) -> tuple[list[str], list[list[str]], str]:
    """The header, the rows that are not empty, and the delimiter."""
    try:
        with path.open(newline="", encoding="utf-8-sig") as file:
            first = file.readline()
            headers = {
                mark: [" ".join(tidied(name).split()) for name in next(csv.reader([first], delimiter=mark), [])]
                for mark in ",;\t|"
            }
            delimiter = max(headers, key=lambda mark: len(names.intersection(headers[mark])))
            rows = list(csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True))
    except (OSError, UnicodeError, csv.Error) as error:
        refuse(f"{path} cannot be read as CSV in UTF-8: {error}.")
    header = headers[delimiter]
    if absent := sorted(names.difference(header)):
        refuse(f"The first line of {path} does not name these columns: {', '.join(absent)}.")
    numbered = [(number, row) for number, row in enumerate(rows, 2) if "".join(row).strip()]
    if not numbered:
        refuse(f"{path} has no rows.")
    for number, row in numbered:
        if not is_data(row, header, delimiter, number == numbered[-1][0]):
            refuse(f"Row {number} of {path} does not look like a row of the table.")
    return header, [row + [""] * (len(header) - len(row)) for _, row in numbered], delimiter


def read_table(path: Path) -> Tensor:
    columns = PREPROCESSING["columns"]
    header, rows, delimiter = read_rows(path, {column["name"] for column in columns})
    blocks = []
    for column in columns:
        position = header.index(column["name"])
        blocks.append(encode_column([tidied(row[position]) for row in rows], column, rows, delimiter))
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


def stored_form(name: str) -> dict[str, Any]:
    return next(form for form in PREPROCESSING["arrays"] if form["name"] == name)


def scale_array(rows: Tensor, form: dict[str, Any]) -> Tensor:
    if form["mean"]:
        along = [-1 if axis == form["axis"] else 1 for axis in range(len(form["shape"]))]
        mean, std = (torch.tensor(form[key], dtype=torch.float64).reshape(along) for key in ("mean", "std"))
        rows = (rows - mean) / std
    return rows.to(getattr(torch, form["dtype"]))


def read_arrays(path: Path) -> list[Tensor]:
    import numpy as np

    stored = np.load(path)
    inputs = []
    for form in map(stored_form, PREPROCESSING["inputs"]):
        if not isinstance(stored, np.ndarray) and form["array"] not in stored:
            sys.exit(f"{path} has no array called {form['array']!r}. `cairn-cli predict` knows more names.")
        rows = torch.from_numpy((stored if isinstance(stored, np.ndarray) else stored[form["array"]]).astype(float))
        if list(rows.shape[1:]) != form["stored_shape"]:
            sys.exit(f"The rows of {form['array']!r} must have the shape {form['stored_shape']}.")
        rows = rows.movedim(-1, 1) if form["channels_last"] else rows
        inputs.append(scale_array(rows.reshape(-1, *form["shape"]), form))
    return inputs


def outputs_for(model: torch.nn.Module, inputs: list[Tensor]) -> Tensor:
    with torch.no_grad():
        return torch.cat([model(*chunk) for chunk in zip(*(torch.split(one, 1024) for one in inputs), strict=True)])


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
        inputs = [torch.stack([read_image(file) for file in files])]
        columns["file"] = [as_text(str(file.relative_to(path)) if path.is_dir() else file.name) for file in files]
    else:
        inputs = read_arrays(path) if "arrays" in PREPROCESSING else [read_table(path)]
    outputs = outputs_for(load_model(), inputs)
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
