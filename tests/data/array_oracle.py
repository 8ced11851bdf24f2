"""NumPy's side of array_file_test: `write FOLDER` makes files, and `check FOLDER` holds Cairn's copies to them."""

import sys
import zipfile
from pathlib import Path

import numpy as np

CODES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def specimens():
    values = np.random.default_rng(1).uniform(0, 120, (2, 3, 5))
    arrays = {"scalar": np.float32(2.5), "empty": np.zeros((0, 3)), "größe": np.array([2**63 - 1, -(2**63)])}
    for code in CODES:
        typed = values > 60 if code == "?" else values * (1 + 2j) if code[0] == "c" else values
        for byte_order in "<>":
            for order in "CF":
                arrays[f"{code} {byte_order} {order}"] = typed.astype(byte_order + code, order=order)
    return arrays


def write(folder):
    arrays = specimens()
    np.savez(folder / "stored.npz", **arrays)
    np.savez_compressed(folder / "deflated.npz", **arrays)
    np.savez(folder / "nothing.npz")
    for version in (1, 2, 3):
        with open(folder / f"version{version}.npy", "wb") as file:
            np.lib.format.write_array(file, arrays["f8 > F"], version=(version, 0))
    zipfile.ZIP64_LIMIT = 100
    np.savez(folder / "zip64.npz", **arrays)


def check(folder):
    for file in sorted(folder.glob("*.np?")):
        given = np.load(file)
        given = {"x": given} if file.suffix == ".npy" else given
        copy = np.load(folder / "copies" / f"{file.stem}.npz")
        assert list(copy) == list(given), file
        for name in given:
            np.testing.assert_array_equal(copy[name], given[name].astype(given[name].dtype.name), strict=True)
        print(file.name)


{"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
