"""Stores synthetic DICOM-SEG and TIFF files as highdicom and tifffile write them.

pip install highdicom==0.28.2 pydicom==3.0.2 pyjpegls==1.5.1 tifffile==2026.12.12
python tests/oracles/store_images.py

tests/cli/test_formats.py compares them with the arrays in stored_images.py, and the fuzz target for
images starts from them.
"""

from typing import Any

import highdicom
import numpy as np
import pydicom
import tifffile
from pydicom import uid
from pydicom.sr.codedict import codes
from stored_images import AFFINE, FOLDER, LABELS, NAMES, NOISE, OVERLAPPING


def made_up_uid(*words: object) -> uid.UID:
    return uid.generate_uid(entropy_srcs=list(map(str, words)))


def scan() -> list[pydicom.Dataset]:
    lps = np.diag([-1, -1, 1, 1]) @ AFFINE
    spacing = np.linalg.norm(lps[:3, :3], axis=0)
    slices = []
    for index in range(len(LABELS)):
        image = pydicom.Dataset()
        image.file_meta = pydicom.dataset.FileMetaDataset()
        image.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
        image.SOPClassUID, image.Modality = uid.CTImageStorage, "CT"
        image.SOPInstanceUID = made_up_uid("slice", index)
        for name in ("StudyInstanceUID", "SeriesInstanceUID", "FrameOfReferenceUID"):
            setattr(image, name, made_up_uid(name))
        for name in ("PatientName", "PatientBirthDate", "PatientSex", "StudyDate", "StudyTime"):
            setattr(image, name, "")
        image.PatientID = image.StudyID = image.AccessionNumber = "synthetic"
        image.Rows, image.Columns = LABELS.shape[1:]
        image.PixelSpacing, image.SliceThickness = [*spacing[1::-1].round(6)], 3
        image.ImageOrientationPatient = [*(lps[:3, :2] / spacing[:2]).T.ravel().round(6)]
        image.ImagePositionPatient = [*(lps @ [0, 0, index, 1])[:3].round(6)]
        slices.append(image)
    return slices


def segmentation(pixels: Any, kind: str, names: dict[int, str], syntax: str) -> pydicom.Dataset:
    segments = [
        highdicom.seg.SegmentDescription(number, name, codes.SCT.Organ, codes.SCT.Organ, "MANUAL")
        for number, name in names.items()
    ]
    identity = made_up_uid("series"), 1, made_up_uid("instance"), 1
    maker = ["synthetic"] * 4
    return highdicom.seg.Segmentation(
        scan(), pixels, kind, segments, *identity, *maker, transfer_syntax_uid=syntax
    )


def shuffled(data: pydicom.Dataset, padded: bool = False) -> pydicom.Dataset:
    order = np.random.default_rng(0).permutation(data.NumberOfFrames)
    frames = data.pixel_array[order].reshape(len(order) if padded else 1, -1)
    data.PixelData = np.packbits(frames, axis=1, bitorder="little").tobytes()
    groups = data.PerFrameFunctionalGroupsSequence
    data.PerFrameFunctionalGroupsSequence = [groups[int(index)] for index in order]
    return data


def with_open_lengths(data: pydicom.Dataset) -> pydicom.Dataset:
    for element in data.iterall():
        if element.VR == "SQ":
            element.is_undefined_length = True
            for item in element.value:
                item.is_undefined_length_sequence_item = True
    return data


def store_segmentations() -> None:
    explicit, implicit = uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian
    wide = {1: NAMES[1], 300: NAMES[2]}
    wide_labels = np.where(LABELS == 2, 300, LABELS.astype(np.uint16))
    numbered = {int(number): str(number) for number in np.unique(NOISE)[1:]}
    files = {
        "binary": segmentation(LABELS, "BINARY", NAMES, explicit),
        "implicit": segmentation(LABELS, "BINARY", NAMES, implicit),
        "open": with_open_lengths(segmentation(LABELS, "BINARY", NAMES, implicit)),
        "deflated": with_open_lengths(segmentation(LABELS, "BINARY", NAMES, explicit)),
        "shuffled": shuffled(segmentation(LABELS, "BINARY", NAMES, explicit)),
        "padded": shuffled(segmentation(LABELS, "BINARY", NAMES, explicit), padded=True),
        "no_spacing": segmentation(LABELS, "BINARY", NAMES, explicit),
        "overlapping": segmentation(OVERLAPPING, "BINARY", {1: NAMES[2], 2: NAMES[1]}, explicit),
        "fractional": segmentation(LABELS, "FRACTIONAL", NAMES, explicit),
        "map": segmentation(LABELS, "LABELMAP", NAMES, explicit),
        "map_rle": segmentation(LABELS, "LABELMAP", NAMES, uid.RLELossless),
        "map_jpeg_ls": segmentation(LABELS, "LABELMAP", NAMES, uid.JPEGLSLossless),
        "wide": segmentation(wide_labels, "LABELMAP", wide, implicit),
        "wide_rle": segmentation(wide_labels, "LABELMAP", wide, uid.RLELossless),
        "noise_jpeg_ls": segmentation(NOISE, "LABELMAP", numbered, uid.JPEGLSLossless),
    }
    files["deflated"].file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    shared = files["no_spacing"].SharedFunctionalGroupsSequence[0]
    del shared.PixelMeasuresSequence[0].SpacingBetweenSlices
    for name, data in files.items():
        data.save_as(FOLDER / f"{name}.dcm")


def store_tiffs() -> None:
    def store(name: str, voxels: Any, **options: Any) -> None:
        tifffile.imwrite(FOLDER / f"{name}.tif", voxels, **options)

    store("tiled", LABELS.astype(np.int16), tile=(16, 16), compression="zlib", predictor=True)
    store("big", LABELS.astype(np.float32), bigtiff=True, byteorder=">", rowsperstrip=4)
    store("ome", LABELS, ome=True, metadata={"axes": "ZYX"})
    store("bits", LABELS > 0)
    store("planes", LABELS[1:4], photometric="rgb", planarconfig="separate")
    calibration = {"axes": "ZYX", "spacing": 2500, "unit": "um"}
    store("imagej", LABELS, imagej=True, resolution=(1 / 500, 1 / 800), metadata=calibration)
    store("channels", np.stack([LABELS[:2]] * 2, axis=1), imagej=True)
    store("four_axes", np.stack([LABELS[:2]] * 2))
    store("lzma", LABELS[2], compression="lzma")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    store_segmentations()
    store_tiffs()
