"""Arrays and rows as the bytes of the files that participants hand in."""

import csv
import gzip
import io
import json
import zipfile
from collections.abc import Mapping, Sequence

import nibabel
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .shapes import Point, Region

type Row = Mapping[str, object]


def nifti(voxels: NDArray[np.generic], spacing_mm: Point) -> bytes:
    image = nibabel.Nifti1Image(voxels, np.diag([*spacing_mm, 1.0]))
    image.header["descrip"] = "synthetic"
    image.header.set_xyzt_units("mm")
    return gzip.compress(image.to_bytes(), mtime=0)


def png(pixels: NDArray[np.generic]) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(buffer, "PNG", optimize=True)
    return buffer.getvalue()


def table(rows: Sequence[Row], delimiter: str = ",") -> bytes:
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, list(rows[0]), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return buffer.getvalue().encode()


def document(value: object) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()


def archive(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for name, content in sorted(files.items()):
            zipped.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def kaggle_rle(mask: Region) -> str:
    """Starts and lengths down the columns, with pixels numbered from 1."""
    edges = np.flatnonzero(np.diff(mask.ravel("F"), prepend=False, append=False)) + 1
    edges[1::2] -= edges[::2]
    return " ".join(map(str, edges))
