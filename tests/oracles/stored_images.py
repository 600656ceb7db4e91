"""The synthetic arrays in the files that store_images.py writes, indexed z, y, x."""

from pathlib import Path

import numpy as np

FOLDER = Path(__file__).resolve().parents[1] / "fuzz/corpus/image/stored"
NAMES = {1: "liver", 2: "lesion"}
# Oblique, with slices that run against their normal.
AFFINE = np.array([[0.3, -0.64, 0, 10], [0.4, 0.48, 0, -20], [0, 0, -2.5, 30], [0, 0, 0, 1]])

# A frame has 13 × 21 pixels, which is no multiple of 8. Slices 0, 4, 5 and 7 are empty.
LABELS = np.zeros((8, 13, 21), np.uint8)
LABELS[1:4, 2:, 3:] = 1
LABELS[2, 4:7, 5:9] = LABELS[6, :3, :2] = 2
LABELS[3, ::3, ::2] = 0

# The lesion, then a liver that includes it.
OVERLAPPING = np.stack([LABELS == 2, LABELS > 0], axis=-1).astype(np.uint8)

# Reaches the parts of JPEG-LS that smooth masks do not.
VALUES = np.array([0, 1, 2, 3, 9, 30, 300, 40_000, 65_535], np.uint16)
NOISE = VALUES[np.arange(LABELS.size).reshape(LABELS.shape) ** 3 // 7 % 1009 % 9]
NOISE[4:] %= 4
