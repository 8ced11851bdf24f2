"""Writes image files for the tests, and says what Pillow makes of them.

image_oracle.py write FOLDER                               one file of each kind that Cairn reads
image_oracle.py write_shown FOLDER                         files that a viewer shows otherwise than they are stored
image_oracle.py read FOLDER MODE HEIGHT WIDTH OUT [BITS]   the planes of every image, in ImageFolder's order: the
                                                           visible ones if BITS is given, and otherwise the raw ones
"""

import itertools
import os
import random
import runpy
import struct
import sys
import zlib
from pathlib import Path

from PIL import Image, ImageCms, PngImagePlugin

read_visible = runpy.run_path(Path(__file__).parents[2] / "resources/export/pictures.py")["read_visible"]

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
    return png_of(chunks)


def png_of(chunks):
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


def tiff_of(levels, samples, tags, width=32, height=16):
    """Big-endian, of 16 bits, in planes and tiles, none of which Pillow writes."""
    tiles = samples * width // 16
    start = 8 + 8 * tiles
    places = struct.pack(f">{2 * tiles}I", *range(start, start + 512 * tiles, 512), *[512] * tiles)
    order = itertools.product(range(samples), range(0, width, 16), range(height), range(16))
    pixels = b"".join(struct.pack(">H", levels[(y * width + left + x) * samples + s]) for s, left, y, x in order)
    shorts = {256: width, 257: height, 258: 16, 259: 1, 277: samples, 284: min(samples, 2), 322: 16, 323: 16} | tags
    entries = [struct.pack(">2HI2H", tag, 3, 1, value, 0) for tag, value in shorts.items()]
    entries += [struct.pack(">2H2I", 324, 4, tiles, 8), struct.pack(">2H2I", 325, 4, tiles, 8 + 4 * tiles)]
    directory = struct.pack(">H", len(entries)) + b"".join(sorted(entries)) + bytes(4)
    return b"MM\0*" + struct.pack(">I", start + len(pixels)) + places + pixels + directory


def swapping_profile():
    """Its red is sRGB's green, and its green is sRGB's red."""
    standard = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return standard.replace(b"rXYZ", b"?XYZ").replace(b"gXYZ", b"rXYZ").replace(b"?XYZ", b"gXYZ")


def ink_profile():
    """A printer whose lightness falls with each ink, and whose hue follows cyan and yellow."""
    corners = itertools.product((0, 1), repeat=4)
    table = bytes(
        v
        for c, m, y, k in corners
        for v in (255 - 40 * (c + m + y) - 135 * k, 128 - 6 * c * (1 - k), 128 + 8 * y * (1 - k))
    )
    ramp = bytes(range(256))
    lut = b"mft1" + bytes(4) + bytes([4, 3, 2, 0]) + bytes(36) + 4 * ramp + table + 3 * ramp
    header = struct.pack(">I4xI12s12x4s88x", 144 + len(lut), 0x02100000, b"prtrCMYKLab ", b"acsp")
    return header + struct.pack(">I4s2I", 1, b"A2B0", 144, len(lut)) + lut


def write_turned(folder):
    exif = Image.Exif()
    for number, extension in itertools.product(range(1, 9), ("jpg", "png", "webp", "tif")):
        exif[274] = number
        exif.endian = "<>"[number % 2]
        size = (23, 37) if number > 4 else (37, 23)
        noise("RGB", *size).save(folder / f"{number}.{extension}", exif=exif.tobytes(), compression="tiff_lzw")
    noise("P", 23, 37).save(folder / "palette.tif", exif=exif.tobytes(), compression="tiff_lzw")
    noise("RGB", 23, 37).save(folder / "xmp.jpg", xmp=b'<x tiff:Orientation="6"/>')
    noise("RGB").save(folder / "damaged.jpg", exif=b"Exif\0\0MM\0*\0\0\0\x08\0\0")
    text = PngImagePlugin.PngInfo()
    text.add_text("Raw profile type exif", f"\nexif\n {len(exif.tobytes())}\n{exif.tobytes().hex()}\n", zip=True)
    noise("L", 23, 37).save(folder / "text.png", pnginfo=text)
    rows = zlib.compress(b"".join(b"\0" + random.randbytes(23) for _ in range(37)))
    header = b"IHDR" + struct.pack(">2I5B", 23, 37, 8, 0, 0, 0, 0)
    (folder / "late.png").write_bytes(png_of([header, b"IDAT" + rows, b"eXIf" + exif.tobytes()[6:], b"IEND"]))


def write_clear(folder):
    for name, level in {"dark": 0, "grey": 128, "light": 255}.items():
        ink = Image.merge("LA", (Image.new("L", (37, 23), level), noise("L")))
        for mode, extension in itertools.product(("LA", "RGBA"), ("png", "tif", "webp")):
            ink.convert(mode).save(folder / f"{name}-{mode}.{extension}", lossless=True)
    for extension in ("png", "tif", "webp"):
        noise("RGBA").save(folder / f"noise.{extension}")
    for extension in ("png", "gif"):
        noise("P").save(folder / f"palette.{extension}", transparency=3)
    noise("P").save(folder / "shades.png", transparency=random.randbytes(256))
    noise("L").save(folder / "key.png", transparency=7)
    noise("I;16").save(folder / "deep-key.png", transparency=300)
    keyed = noise("RGB")
    keyed.save(folder / "colour-key.png", transparency=keyed.getpixel((0, 0)))


def write_deep(folder, bits):
    levels = random.choices(range(1 << bits), k=37 * 23)
    image = Image.frombytes("I;16", (37, 23), struct.pack(f"<{len(levels)}H", *levels))
    for name in ("grey.png", "grey.tif", "grey.pgm"):
        image.save(folder / name)
    image.save(folder / "packed.tif", compression="tiff_lzw")
    noise("I;16").save(folder / "dim.png")
    noise("L").save(folder / "shallow.png")
    (folder / "tiles.tif").write_bytes(tiff_of(levels, 1, {262: 1}))
    (folder / "digits.pgm").write_text(f"P2 37 23 # a comment\n65535\n{' '.join(map(str, levels))}\n")


def write_shown(folder):
    random.seed(0)

    def made(name):
        Path(folder, name).mkdir(parents=True)
        return Path(folder, name)

    write_turned(made("turned"))
    write_clear(made("clear"))
    for bits in (10, 12, 14, 16):
        write_deep(made(f"{bits} bits"), bits)
    profiled, inks = made("profiled"), made("inks")
    for extension in ("jpg", "png", "tif", "webp"):
        noise("RGB").save(profiled / f"swapped.{extension}", icc_profile=swapping_profile())
    for extension in ("jpg", "tif"):
        noise("CMYK").save(inks / f"inks.{extension}", icc_profile=ink_profile())
    other = made("other")
    noise("RGB").save(other / "damaged-profile.jpg", icc_profile=b"nothing")
    noise("RGB").save(other / "wrong-profile.jpg", icc_profile=ink_profile())
    noise("CMYK").save(other / "inks.tif")
    noise("RGB").save(other / "photo.jfif")
    noise("RGB").save(other / "nameless", "JPEG")
    noise("1").save(other / "bits.pbm")
    for name in ("frames.gif", "frames.tif", "frames.webp"):
        noise("RGB").save(other / name, save_all=True, append_images=[noise("RGB")])
    refused = made("refused")
    noise("L").convert("F").save(refused / "float.tif")
    (refused / "negative.tif").write_bytes(tiff_of([65535] * 512, 1, {262: 1, 339: 2}))
    (refused / "short.gif").write_bytes((Path(folder) / "clear/palette.gif").read_bytes()[:-99])
    (refused / "short.pgm").write_bytes(b"P5 2 1 65535\nabc")
    (made("by hand") / "planes.tif").write_bytes(tiff_of([0x610, 0x620, 0xF30] * 512, 3, {262: 2}))


def read(folder, mode, height, width, out, bits=None):
    size = int(width), int(height)
    with open(out, "wb") as planes:
        for parent, _, names in sorted(os.walk(folder)):
            for name in sorted(names):
                if bits:
                    image = read_visible(Path(parent, name), mode, size, int(bits))
                else:
                    image = Image.open(Path(parent, name)).convert(mode).resize(size, Image.Resampling.BILINEAR)
                for band in image.split():
                    planes.write(band.tobytes())


if __name__ == "__main__":
    {"write": write, "write_shown": write_shown, "read": read}[sys.argv[1]](*sys.argv[2:])
