"""Arrays, tensors and images of other libraries as NumPy views with their geometry.

No library is imported here: an object of its type can only exist if the caller has imported it.
"""

import sys
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._problems import refuse

Array: TypeAlias = NDArray[Any]

LPS_TO_RAS = np.diag([-1.0, -1.0, 1.0, 1.0])
SPACING_TOLERANCE = 1e-3
DLPACK_CPU = 1


@dataclass
class Image:
    array: Array
    affine: Array | None = None
    """From the indices of the spatial axes to RAS+ millimetres."""
    spacing: tuple[float, ...] = ()
    """Where the header has it, free of the affine's round-off."""
    dimensions: int | None = None
    """The number of spatial axes where the library says. Channels then come last."""
    owner: object = None
    """Holds the memory that `array` views."""

    def case(self, index: int) -> "Image":
        """One of a batch."""
        affine = self.affine
        if affine is not None and affine.ndim == 3:
            affine = affine[index]
        return replace(self, array=self.array[index, ...], affine=affine)

    def lengths(self, dimensions: int) -> tuple[float, ...]:
        """The spacing of the first axes, or nothing where it has no geometry."""
        if self.spacing or self.affine is None:
            return self.spacing[:dimensions]
        return tuple(np.linalg.norm(self.affine[:3, :dimensions], axis=0).tolist())


def is_a(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_array(value: object) -> bool:
    return (
        isinstance(value, Image | list | tuple | int | float)
        or is_a(value, "SimpleITK", "Image")
        or is_a(value, "nibabel.spatialimages", "SpatialImage")
        or (hasattr(value, "__dlpack__") or hasattr(value, "__array__"))
        and not is_a(value, "pandas", "DataFrame")
    )


def image_of(value: Any, name: str) -> Image:
    if type(value) is np.ndarray:
        return Image(value)
    if isinstance(value, Image):
        return value
    if is_a(value, "torch", "Tensor"):
        return _of_tensor(value, name)
    if is_a(value, "SimpleITK", "Image"):
        return _of_simpleitk(value, name)
    if is_a(value, "nibabel.spatialimages", "SpatialImage"):
        return _of_nibabel(value, name)
    if is_a(value, "numpy.ma", "MaskedArray") and np.ma.is_masked(value):
        remedy = "Fill them with a label, and give it as ignore_labels=."
        refuse("bad-array", "It has masked values.", remedy, name)
    if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
        return Image(_of_dlpack(value, name))
    if not is_array(value):
        remedy = "Give an array, a tensor or an image. `compare` also takes paths and data frames."
        refuse("bad-array", f"It is a {type(value).__name__}.", remedy, name)
    try:
        return Image(np.asarray(value))
    except ValueError:
        remedy = "Give batch=True if they are cases."
        refuse("bad-array", "Its items differ in shape.", remedy, name)


def numbers_of(array: Array, name: str) -> Array:
    """In a type that the core reads. Only floats of other widths are copied."""
    if array.dtype.kind == "f" and (array.itemsize not in (4, 8) or not array.dtype.isnative):
        return array.astype(np.float32 if array.itemsize <= 4 else np.float64)
    if array.dtype.kind not in "biuf":
        remedy = "Give numbers, and the names of classes as classes=."
        refuse("bad-array", f"It holds values of the type {array.dtype}.", remedy, name)
    return array


def _of_dlpack(value: Any, name: str) -> Array:
    try:
        if value.__dlpack_device__()[0] == DLPACK_CPU:
            return np.from_dlpack(value)
        return np.from_dlpack(value, device="cpu")
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        remedy = "Copy it to the CPU as integers or float32 first, as with .cpu() or .get()."
        refuse("bad-array", f"NumPy cannot read this tensor: {error}", remedy, name)


def _of_tensor(tensor: Any, name: str) -> Image:
    affine = None
    if is_a(tensor, "monai.data.meta_tensor", "MetaTensor"):
        affine = _affine_of_meta_tensor(tensor)
        tensor = tensor.as_tensor()
    if tensor.is_meta:
        refuse("bad-array", "A tensor on the meta device has no values.", "Give a real one.", name)
    tensor = tensor.detach().cpu().to_dense()
    # NumPy has no bfloat16.
    if tensor.is_floating_point() and tensor.element_size() < 4:
        tensor = tensor.float()
    return Image(tensor.numpy(force=True), affine)


def _affine_of_meta_tensor(tensor: Any) -> Array | None:
    given = np.asarray(tensor.affine.detach().cpu(), dtype=np.float64)
    size = min(given.shape[-1] - 1, 3)
    affine = np.tile(np.eye(4), (*given.shape[:-2], 1, 1))
    affine[..., :size, :size], affine[..., :size, 3] = (
        given[..., :size, :size],
        given[..., :size, -1],
    )
    # MONAI gives the identity to a tensor that it knows nothing about.
    if (affine == np.eye(4)).all() and "original_affine" not in tensor.meta:
        return None
    space = tensor.meta.get("space", "RAS")
    return (
        LPS_TO_RAS @ affine if "LPS" in (space if isinstance(space, list) else [space]) else affine
    )


def _of_simpleitk(image: Any, name: str) -> Image:
    size = image.GetDimension()
    if size > 3:
        refuse("bad-array", f"The image has {size} dimensions.", "Give a 2D or 3D one.", name)
    affine = np.eye(4)
    steps = np.reshape(image.GetDirection(), (size, size)) * image.GetSpacing()
    # Its arrays run z, y, x.
    affine[:size, :size], affine[:size, 3] = steps[:, ::-1], image.GetOrigin()
    array = sys.modules["SimpleITK"].GetArrayViewFromImage(image)
    return Image(array, LPS_TO_RAS @ affine, image.GetSpacing()[::-1], size, image)


def _of_nibabel(image: Any, name: str) -> Image:
    array = np.asarray(image.dataobj)
    while array.ndim > 3 and array.shape[-1] == 1:
        array = array[..., 0]
    size, header = min(array.ndim, 3), image.header
    unit = header.get_xyzt_units()[0] if hasattr(header, "get_xyzt_units") else "mm"
    scale = {"meter": 1e3, "micron": 1e-3}.get(unit, 1.0)
    spacing = tuple(float(np.float32(zoom * scale)) for zoom in header.get_zooms()[:size])
    if image.affine is None:
        return Image(array, None, spacing, size)
    affine = np.diag([scale, scale, scale, 1]) @ image.affine
    lengths = Image(array, affine).lengths(size)
    if np.allclose(lengths, spacing, rtol=SPACING_TOLERANCE, atol=0):
        return Image(array, affine, spacing, size)
    refuse(
        "conflicting-affines",
        f"Its affine gives the spacing {lengths}, and its header {spacing}.",
        "Give the file's path, or the array with spacing=.",
        name,
    )
