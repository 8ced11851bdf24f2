"""Writes image files for the tests, and says what Pillow makes of them.

image_oracle.py write FOLDER                          one file of each kind that Cairn reads
image_oracle.py read FOLDER MODE HEIGHT WIDTH OUT     the planes of every image, in ImageFolder's order
"""

import os
import random
import struct
import sys
import zlib
from pathlib import Path

from PIL import Image

MODES = {
    "jpg": ["L", "RGB", "CMYK"],
    "png": ["1", "L", "LA", "P", "RGB", "RGBA", "I;16"],
    "bmp": ["1", "L", "P", "RGB", "RGBA"],
    "pgm": ["L"],
    "ppm": ["RGB"],
    "tif": ["1", "L", "P", "RGB", "I;16"],
    "webp": ["RGB", "RGBA"],
}
GREY_MODES = {"1", "L", "LA", "I;16"}
# Left, top, and the steps across and down, of each pass of an interlaced PNG.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def noise(mode, width=37, height=23):
    count = width * height
    if mode == "I;16":
        levels = struct.pack(f"<{count}H", *random.choices(range(400), k=count))
        return Image.frombytes(mode, (width, height), levels)
    image = Image.frombytes(mode, (width, height), random.randbytes(4 * count))
    if mode == "P":
        image.putpalette(random.randbytes(768))
    return image


def deep_interlaced_png(side=16):
    """Pillow reads, but cannot write, both interlacing and 16-bit colour."""
    rows = b"".join(
        b"\0" + random.randbytes(6 * len(range(left, side, across)))
        for left, top, across, down in ADAM7
        for _ in range(top, side, down)
    )
    chunks = [b"IHDR" + struct.pack(">2I5B", side, side, 16, 2, 0, 0, 1), b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def write(folder):
    random.seed(0)
    grey, colour = Path(folder, "grey"), Path(folder, "colour")
    grey.mkdir(parents=True)
    colour.mkdir()
    for extension, modes in MODES.items():
        for mode in modes:
            noise(mode).save((grey if mode in GREY_MODES else colour) / f"{mode}.{extension}")
    noise("RGB").convert("RGBA").save(colour / "opaque.tiff")
    noise("L").convert("P").save(grey / "palette.png")
    noise("P").save(colour / "transparent.png", transparency=3)
    noise("RGB", 301, 199).save(colour / "progressive.JPEG", progressive=True)
    noise("RGB", 1, 1).save(colour / "really-a-png.jpg", "PNG")
    (colour / "deep-interlaced.png").write_bytes(deep_interlaced_png())


def read(folder, mode, height, width, out):
    with open(out, "wb") as planes:
        for parent, _, names in sorted(os.walk(folder)):
            for name in sorted(names):
                image = Image.open(Path(parent, name)).convert(mode)
                for band in image.resize((int(width), int(height)), Image.Resampling.BILINEAR).split():
                    planes.write(band.tobytes())


if __name__ == "__main__":
    {"write": write, "read": read}[sys.argv[1]](*sys.argv[2:])
