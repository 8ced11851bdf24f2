"""Reads an image as Cairn does by default: upright, on a ground that keeps it visible, and in sRGB."""

import contextlib
import io
from pathlib import Path

from PIL import Image, ImageCms, ImageOps, ImageStat


def read_visible(path: Path, mode: str, size: tuple[int, int], bits: int) -> Image.Image:
    """`mode` is "L" or "RGB", `size` is the width and the height, and `bits` is data.bits."""
    file = Image.open(path)
    deep_grey = file.mode.startswith("I")
    if bits < 16 and not deep_grey and (";16" in str(file.tile) or ", 65535)" in str(file.tile)):
        raise ValueError(f"{path} has {bits}-bit colour or alpha, of which Pillow reads only the highest bits.")
    image = ImageOps.exif_transpose(file)
    profile = image.info.get("icc_profile") if file.mode in ("P", "RGB", "RGBA", "CMYK") else None
    if deep_grey:
        levels, clear = image.convert("I"), image.info.get("transparency")
        grey = levels.point([min(level >> (bits - 8), 255) for level in range(65536)], "L")
        image = Image.merge("LA", (grey, levels.point([255 * (level != clear) for level in range(65536)], "L")))
        image.info.clear()
    if image.has_transparency_data:
        image = image.convert("RGBA")
        grey, alpha = image.convert("L"), image.getchannel("A")
        whole, light, dark = (
            ImageStat.Stat(alpha, grey.point([255 * (level in band) for level in range(256)])).sum[0]
            for band in (range(256), range(192, 256), range(64))
        )
        ground = 255 if 10 * light <= whole else 0 if 10 * dark <= whole else 128
        image = Image.alpha_composite(Image.new("RGBA", image.size, (ground, ground, ground, 255)), image)
    if profile and b"sRGB IEC61966-2.1" not in profile:
        small = image.convert("CMYK" if image.mode == "CMYK" else "RGB").resize(size, Image.Resampling.BILINEAR)
        with contextlib.suppress(ImageCms.PyCMSError):
            image = (
                ImageCms.profileToProfile(small, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB")
                or small
            )
    return image.convert(mode).resize(size, Image.Resampling.BILINEAR)
