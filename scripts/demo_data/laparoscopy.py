"""A synthetic view of gallbladder surgery: its structures, its picture, and smoke over it.

Axes run downwards from -1 to 1, and rightwards at the same scale.
"""

import numpy as np
from numpy.random import Generator
from scipy import ndimage

from .shapes import Field, Labels, bent_axes, blend, capsule, ellipsoid, painted, smooth_noise

#: From front to back, with the colour of each in the picture.
STRUCTURES = {
    "grasper": (175, 178, 186),
    "L-hook": (60, 62, 70),
    "blood": (130, 10, 16),
    "cystic duct": (214, 196, 150),
    "gallbladder": (150, 165, 140),
    "connective tissue": (222, 170, 150),
    "gastrointestinal tract": (216, 130, 120),
    "fat": (226, 186, 90),
    "hepatic vein": (70, 50, 100),
    "liver ligament": (226, 200, 180),
    "liver": (135, 55, 50),
    "abdominal wall": (200, 125, 115),
}


def make_scene(rng: Generator, shape: tuple[int, int]) -> Labels:
    """Labels count through STRUCTURES from 1."""
    extents = (2, 2 * shape[1] / shape[0])
    axes = bent_axes(rng, shape, extents, bend=0.07)
    straight = bent_axes(rng, shape, extents, bend=0)
    grasper_tip, hook_tip = rng.uniform([[-0.5, -0.4], [0.1, 0.1]], [[-0.2, -0.1], [0.4, 0.5]])
    solids = {
        "grasper": capsule(straight, (-0.6, -2), grasper_tip, 0.22, 0.08),
        "L-hook": capsule(straight, (0.7, 2), hook_tip, 0.2, 0.04),
        "blood": ellipsoid(axes, (0.45, rng.uniform(-0.7, -0.3)), (0.09, 0.2)),
        "cystic duct": capsule(axes, (0.2, 0.05), (0.55, 0.25), 0.08, 0.06),
        "gallbladder": capsule(axes, (-0.4, -0.2), (0.15, 0.02), 0.36, 0.15),
        "connective tissue": ellipsoid(axes, (0.35, 0.1), (0.25, 0.42)),
        "gastrointestinal tract": capsule(axes, (1, 0.3), (0.75, 1.5), 0.25, 0.3),
        "fat": blend(ellipsoid(axes, (1, -0.8), (0.55, 1)), ellipsoid(axes, (1, 0.7), (0.6, 1.2))),
        "hepatic vein": capsule(axes, (0, 0.55), (-0.2, 0.8), 0.06, 0.04),
        "liver ligament": capsule(axes, (-1.1, 1.2), (0.1, 1.15), 0.2, 0.07),
        "liver": ellipsoid(axes, (0.2, 0), (0.95, 1.7)),
        "abdominal wall": np.zeros(shape),
    }
    return painted([solids[name] for name in STRUCTURES])


def make_picture(rng: Generator, scene: Labels) -> Field:
    colours = np.array(list(STRUCTURES.values()), float)[scene - 1]
    axes = bent_axes(rng, scene.shape, (2, 2), bend=0)
    light = 1.1 - 0.3 * ellipsoid(axes, (0, 0), (1, 1)) ** 2
    light += 0.04 * smooth_noise(rng, scene.shape, 14)
    return np.clip(ndimage.gaussian_filter(colours, (0.7, 0.7, 0)) * light[..., None], 0, 255)


def with_smoke(rng: Generator, picture: Field, density: float) -> Field:
    """What a model leaves behind: a grey veil, and some blur."""
    veil = np.clip(density * (0.2 + 0.1 * smooth_noise(rng, picture.shape[:2], 5)), 0, 1)[..., None]
    blurred = ndimage.gaussian_filter(picture, (0.4 + density / 2, 0.4 + density / 2, 0))
    return (1 - veil) * blurred + veil * 215
