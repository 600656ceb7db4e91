"""Smooth random fields, and the solids that the phantoms are built from.

A solid is a field that is below 1 inside it, so solids are united with `blend`. Fields are
doubles, so that a processor's rounding does not move a voxel across an outline.
"""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage

type Field = NDArray[np.floating]
type Labels = NDArray[np.uint8]
type Region = NDArray[np.bool_]
type Axes = Sequence[Field]
type Point = Sequence[float]


def seeded(*names: object) -> Generator:
    """A stream of its own for each purpose, so that editing one demo leaves the others alone."""
    return np.random.default_rng([zlib.crc32(str(name).encode()) for name in names])


def smooth_noise(rng: Generator, shape: Sequence[int], knots: int) -> Field:
    """Noise of about unit deviation that turns about `knots` times along each axis."""
    field: Field = rng.standard_normal([knots] * len(shape))
    for size in shape:
        weights = ndimage.zoom(np.eye(knots), (1, size / knots), order=3, mode="nearest")
        field = np.tensordot(field, weights, axes=(0, 0))
    return field


def bent_axes(rng: Generator, shape: Sequence[int], extents: Point, bend: float) -> list[Field]:
    """Coordinates centred on the image, bent by about `bend`, which makes one anatomy of many."""
    lines = [np.linspace(-e / 2, e / 2, n) for n, e in zip(shape, extents, strict=True)]
    return [
        axis + bend * smooth_noise(rng, shape, 4)
        for axis in np.meshgrid(*lines, indexing="ij", sparse=True)
    ]


def ellipsoid(axes: Axes, centre: Point, radii: Point) -> Field:
    squares = [((a - c) / r) ** 2 for a, c, r in zip(axes, centre, radii, strict=True)]
    return np.sqrt(sum(squares))


def capsule(axes: Axes, start: Point, end: Point, radius: float, end_radius: float) -> Field:
    """A rounded rod that tapers from `radius` to `end_radius`."""
    offsets = [axis - s for axis, s in zip(axes, start, strict=True)]
    direction = [e - s for s, e in zip(start, end, strict=True)]
    pairs = list(zip(offsets, direction, strict=True))
    along = np.clip(sum(o * d for o, d in pairs) / sum(d * d for d in direction), 0, 1)
    distance = np.sqrt(sum((o - along * d) ** 2 for o, d in pairs))
    return distance / (radius + along * (end_radius - radius))


def blend(*solids: Field) -> Field:
    """A union with rounded seams."""
    return np.sum([(solid + 0.05) ** -6 for solid in solids], axis=0) ** (-1 / 6) - 0.05


def painted(solids: Sequence[Field]) -> Labels:
    """Label k + 1 inside solid k. Earlier solids are painted over later ones."""
    return np.select([solid < 1 for solid in solids], range(1, len(solids) + 1)).astype(np.uint8)


def _pixel_axes(shape: Sequence[int]) -> Axes:
    lines = [np.arange(size, dtype=float) for size in shape]
    return np.meshgrid(*lines, indexing="ij", sparse=True)


def displaced[T: np.generic](rng: Generator, image: NDArray[T], pixels: Point) -> NDArray[T]:
    """The image with its outlines pushed about by `pixels` along each axis, as a model errs."""
    indices = []
    for index, size, amount in zip(_pixel_axes(image.shape), image.shape, pixels, strict=True):
        moved = index + amount * smooth_noise(rng, image.shape, 9)
        indices.append(np.clip(np.rint(moved), 0, size - 1).astype(np.intp))
    return image[tuple(indices)]


def random_point(rng: Generator, region: Region) -> list[int]:
    return [int(i) for i in np.unravel_index(rng.choice(np.flatnonzero(region)), region.shape)]


def lump(rng: Generator, shape: Sequence[int], centre: Point, radii: Point) -> Field:
    """An uneven ball, in pixels: a tumour, or a model's stray island."""
    uneven = [radius * rng.uniform(0.85, 1.15) for radius in radii]
    return ellipsoid(_pixel_axes(shape), centre, uneven) + 0.1 * smooth_noise(rng, shape, 12)
