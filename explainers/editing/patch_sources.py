"""Whether a patch was cut from a photo. A study does not record that, so it is seen from the pixels.

A patch has its thumbnail's scale, in LENS and in ACDTE, and differs from it only by their compression.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Values = NDArray[np.float64]
_BLOCK = 4
"""Differences are averaged over squares of so many pixels a side, which takes out the noise of compression."""
_FLAT_ERROR, _ERROR_PER_CONTRAST = 3.0, 0.16
"""In levels of 255: what a patch of one colour may differ by, and how much more for each level of its own contrast."""


def is_cut_from(patch: Image.Image, photo: Image.Image) -> bool:
    """Whether an RGBA patch, where it is opaque, shows some part of the photo."""
    patch = patch.crop(patch.getchannel("A").getbbox())
    if patch.width > photo.width or patch.height > photo.height:
        return False
    part, whole = np.asarray(patch, np.float64), np.asarray(photo, np.float64)[..., :3]
    colours, inside = part[..., :3], (part[..., 3] > 127).astype(np.float64)
    if not inside.any():
        return False
    top, left = _best_corner(colours.mean(axis=2), inside, whole.mean(axis=2))
    difference = colours - whole[top : top + patch.height, left : left + patch.width]
    contrast = float(colours[inside > 0].std(axis=0).mean())
    return _block_error(difference, inside) <= _FLAT_ERROR + _ERROR_PER_CONTRAST * contrast


def _best_corner(part: Values, inside: Values, whole: Values) -> tuple[int, int]:
    """The top and left at which the sum of squared differences is least, found for all places at once by FFT."""

    def spectrum(values: Values) -> NDArray[np.complex128]:
        return np.asarray(np.fft.rfft2(values, whole.shape))

    products = spectrum(whole**2) * spectrum(inside).conj() - 2 * spectrum(whole) * spectrum(part * inside).conj()
    rows, columns = np.subtract(whole.shape, part.shape) + 1
    top, left = divmod(int(np.fft.irfft2(products, whole.shape)[:rows, :columns].argmin()), int(columns))
    return top, left


def _block_error(difference: Values, inside: Values) -> float:
    """The root mean square of each block's mean difference, over the pixels that are inside."""

    def sums(values: Values) -> Values:
        for axis in (0, 1):
            values = np.add.reduceat(values, np.arange(0, values.shape[axis], _BLOCK), axis)
        return values

    counts = sums(inside)
    means = sums(difference * inside[..., None]) / np.maximum(counts, 1)[..., None]
    return float(np.sqrt(((means**2).mean(axis=2) * counts).sum() / counts.sum()))
