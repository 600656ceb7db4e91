"""Synthetic ultrasound masks: the structures of each kind of view, on a square of rows and columns.

Axes run from -1 to 1, downwards and then rightwards. A view lists its solids in class order.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from .shapes import Axes, Field, Labels, bent_axes, blend, capsule, ellipsoid, painted, smooth_noise

SHAPE = (256, 256)

type View = Callable[[Generator, Axes], list[Field]]


def mass(rng: Generator, axes: Axes) -> list[Field]:
    radius = rng.uniform(0.1, 0.26)
    solid = ellipsoid(axes, rng.uniform(-0.3, 0.3, 2).tolist(), (radius, 1.35 * radius))
    return [solid + 0.12 * smooth_noise(rng, SHAPE, 14)]


def liver(_: Generator, axes: Axes) -> list[Field]:
    lobes = blend(
        ellipsoid(axes, (0.05, -0.2), (0.42, 0.42)),
        capsule(axes, (-0.1, 0), (-0.28, 0.6), 0.28, 0.07),
    )
    return [lobes]


def heart(_: Generator, axes: Axes) -> list[Field]:
    valve = 1 + 5 * (axes[0] - 0.2)
    return [
        np.maximum(ellipsoid(axes, (0, 0), (0.52, 0.21)), valve),
        np.maximum(ellipsoid(axes, (0, 0), (0.63, 0.31)), valve),
        ellipsoid(axes, (0.4, 0.02), (0.22, 0.2)),
    ]


def kidney(_: Generator, axes: Axes) -> list[Field]:
    return [ellipsoid((axes[0] + 0.35 * axes[1] ** 2, axes[1]), (0, 0), (0.27, 0.55))]


def kidney_regions(rng: Generator, axes: Axes) -> list[Field]:
    pyramids = [ellipsoid(axes, (0.3 * x * x - 0.15, x), (0.05, 0.06)) for x in (-0.26, 0.0, 0.26)]
    return [ellipsoid(axes, (0.04, 0), (0.1, 0.28)), blend(*pyramids), *kidney(rng, axes)]


def fetal_head(_: Generator, axes: Axes) -> list[Field]:
    return [
        capsule(axes, (-0.5, -0.4), (-0.42, -0.02), 0.07, 0.09),
        ellipsoid(axes, (0.18, 0.08), (0.38, 0.45)),
    ]


def muscle(_: Generator, axes: Axes) -> list[Field]:
    return [ellipsoid((axes[0] - 0.25 * axes[1] ** 2, axes[1]), (-0.2, 0), (0.2, 0.7))]


def make_view(rng: Generator, view: View) -> Labels:
    extent = rng.uniform(1.9, 2.4)
    return painted(view(rng, bent_axes(rng, SHAPE, (extent, extent), bend=0.04)))
