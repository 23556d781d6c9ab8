"""Write an animated GIF."""

from collections.abc import Iterable, Sequence
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from regviz.io.export_markers import CREATOR

type Pixels = NDArray[np.uint8]  # height × width × RGB


def encode_gif(
    frames: Iterable[Pixels], durations_ms: Sequence[int], palette_samples: Sequence[Pixels]
) -> bytes:
    """Return a looping GIF. Its frames share one palette, so that no color flickers."""
    palette = Image.fromarray(np.vstack(palette_samples)).quantize(255, Image.Quantize.MAXCOVERAGE)
    images = (
        Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE)
        for frame in frames
    )
    buffer = BytesIO()
    next(images).save(
        buffer,
        GifImagePlugin.GifImageFile.format,
        save_all=True,
        append_images=images,
        duration=list(durations_ms),
        loop=0,
        comment=CREATOR,
    )
    return buffer.getvalue()
