"""Rectangles of the picture. A place is the complex number x + iy."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Places: TypeAlias = NDArray[np.complex128]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def about(cls, centre: complex, width: float, height: float) -> "Box":
        return cls(centre.real - width / 2, centre.imag - height / 2, centre.real + width / 2, centre.imag + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> complex:
        return self.at(0j)

    @property
    def upright(self) -> bool:
        return self.height > self.width

    @property
    def along(self) -> complex:
        """The direction in which its longer side is read: to the right, or down."""
        return -1j if self.upright else 1 + 0j

    def at(self, place: complex) -> complex:
        """The point that lies at these shares, from -1 to 1, of its half-width and half-height."""
        x, y = self.left + self.width * (place.real + 1) / 2, self.bottom + self.height * (place.imag + 1) / 2
        return complex(x, y)
