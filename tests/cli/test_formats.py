"""DICOM-SEG, NumPy, TIFF and JPEG files hold the voxels that other libraries put into them."""

import os
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, compare, refusal, results, voxtally, write, write_benchmark, write_nifti
from PIL import Image

STORED = runpy.run_path(str(ROOT / "tests/oracles/stored_images.py"))
FOLDER, AFFINE, LABELS, NOISE = (STORED[name] for name in ("FOLDER", "AFFINE", "LABELS", "NOISE"))
SLICE = LABELS[2]
PHOTO = np.random.default_rng(0).integers(0, 256, (37, 43, 3), dtype=np.uint8)


def by_class(metric, *arguments):
    values = compare(*arguments, "--metrics", metric).case_values()
    return {name: value for (_, name, _), value in values.items() if name != "all"}


def dice(*arguments):
    return by_class("dice", *arguments)


def overlap(left, right):
    return pytest.approx(2 * (left & right).sum() / (left.sum() + right.sum()))


def nifti(path, voxels):
    return write_nifti(path, voxels.T, affine=AFFINE)


def array(path, voxels):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.save(path, voxels)
    return path


def picture(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(path, **options)
    return path


def assert_same_picture(path, expected, tmp_path):
    """One sample is off by half its range, so any other difference changes the PSNR."""
    changed = expected.copy()
    peak = np.iinfo(expected.dtype).max
    step = (peak + 1) // 2
    changed.flat[5] ^= step
    other = picture(tmp_path / "other.png", changed)
    found = compare(path, other, "--kind", "restoration", "--metrics", "psnr").value("psnr")
    assert found == pytest.approx(10 * np.log10(peak**2 * expected.size / step**2), abs=1e-7)


@pytest.mark.parametrize(
    "name",
    [
        "binary",
        "implicit",
        "open",
        "deflated",
        "shuffled",
        "padded",
        "no_spacing",
        "map",
        "map_rle",
        "map_jpeg_ls",
    ],
)
def test_a_seg_meets_a_nifti_on_either_side(tmp_path, name):
    # The other mask reaches into slices that the SEG leaves out.
    other = LABELS.copy()
    other[0, :2], other[4, 5, 5:8], other[7, 1] = 1, 2, 2
    first, second = (overlap(label == LABELS, other == label) for label in (1, 2))
    seg, volume = FOLDER / f"{name}.dcm", nifti(tmp_path / "a.nii.gz", other)
    assert dice(seg, volume) == {"liver": first, "lesion": second}
    assert dice(volume, seg) == {"1": first, "2": second}


@pytest.mark.parametrize("name", ["wide", "wide_rle"])
def test_segs_are_matched_by_name_whatever_their_numbers(name):
    assert dice(FOLDER / "binary.dcm", FOLDER / f"{name}.dcm") == {"liver": 1, "lesion": 1}


def test_segments_may_overlap():
    found = dice(FOLDER / "binary.dcm", FOLDER / "overlapping.dcm")
    assert found == {"liver": overlap(LABELS == 1, LABELS > 0), "lesion": 1}


def test_jpeg_ls_decodes_noise(tmp_path):
    found = dice(nifti(tmp_path / "a.nii", NOISE), FOLDER / "noise_jpeg_ls.dcm")
    assert found == {str(label): 1 for label in np.unique(NOISE)[1:]}


@pytest.mark.parametrize("name", ["no_spacing.dcm", "imagej.tif"])
def test_volumes_follow_the_spacing(name):
    values = by_class("reference_ml", FOLDER / name, FOLDER / name)
    assert sum(values.values()) == pytest.approx((LABELS > 0).sum() * 0.5 * 0.8 * 2.5 / 1000)


@pytest.mark.skipif("VOXTALLY_TEST_DATA" not in os.environ, reason="needs the real data")
def test_the_samples_of_dcmqi():
    folder = Path(os.environ["VOXTALLY_TEST_DATA"], "dicom-seg")
    assert dice(folder / "liver.dcm", folder / "liver_seg.nrrd") == {"Liver": 1}
    seg = folder / "partial_overlaps.dcm"
    volumes = by_class("reference_ml", seg, seg).values()
    counts = sorted(round(ml * 1000 / 0.810547**2) for ml in volumes)
    assert counts == [4713, 6693, 9602, 10743, 11888]


def edited(name, old, new):
    content = (FOLDER / name).read_bytes()
    assert old in content and len(old) == len(new)
    return content.replace(old, new)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.dcm", lambda: (FOLDER / "fractional.dcm").read_bytes(), "fractional"),
        ("a.dcm", lambda: (FOLDER / "binary.dcm").read_bytes()[:-9], "ends too early"),
        ("a.dcm", lambda: edited("map_jpeg_ls.dcm", b"1.2.4.80", b"1.2.4.90"), "JPEG 2000"),
        ("a.dcm", lambda: edited("binary.dcm", b"\\25.0", b"\\25.9"), "unevenly spaced"),
        ("a.dcm", lambda: edited("binary.dcm", b"1.1.66.4", b"1.1.2\0\0\0"), "dcm2niix"),
        ("IM01", lambda: edited("binary.dcm", b"1.1.66.4", b"1.1.2\0\0\0"), "dcm2niix"),
        ("a.dcm", lambda: contours(), "RTSTRUCT"),
        ("a.mp4", lambda: b"\0\0\0\x18ftypmp42", "ffmpeg"),
        ("a.tif", lambda: (FOLDER / "channels.tif").read_bytes(), "several channels"),
        ("a.tif", lambda: (FOLDER / "four_axes.tif").read_bytes(), "several channels"),
        ("a.tif", lambda: (FOLDER / "lzma.tif").read_bytes(), "compression LZMA"),
        ("a.tif", lambda: (FOLDER / "tiled.tif").read_bytes()[:-9], "damaged or cut short"),
        ("a.tif", lambda: (FOLDER / "imagej.tif").read_bytes()[:-400], "cut short"),
    ],
)
def test_what_is_not_read_is_refused_with_advice(tmp_path, name, content, words):
    write(tmp_path / name, content())
    assert words in refusal("compare", tmp_path, tmp_path)


def contours():
    return bytes(128) + b"DICM\2\0\2\0UI\x1e\0001.2.840.10008.5.1.4.1.1.481.3\0" + bytes(20)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", ["u1", ">i2", "<u4", ">i8", ">f2", "<f4", ">f8", "?"])
def test_an_array_meets_a_nifti_in_either_axis_order(tmp_path, kind, order):
    voxels = LABELS.astype(kind)
    volume = nifti(tmp_path / "a.nii", voxels.astype(np.uint8))
    expected = {"1": 1} if kind == "?" else {"1": 1, "2": 1}
    assert dice(volume, array(tmp_path / "a.npy", voxels.copy(order))) == expected
    assert dice(array(tmp_path / "a.npy", voxels.T.copy(order)[None]), volume) == expected


def test_axes_that_fit_both_ways_need_a_choice(tmp_path):
    cube = LABELS[:, :8, :8] > 0
    pair = nifti(tmp_path / "a.nii", cube.astype(np.uint8)), array(tmp_path / "a.npy", cube)
    said = refusal("compare", *pair)
    assert "array_axes=xyz" in said and "array_axes=zyx" in said
    assert dice(*pair, "--set", "array_axes=zyx") == {"1": 1}
    assert dice(*pair[::-1], "--set", "array_axes=xyz") == {"1": overlap(cube, cube.T)}


def test_arrays_and_pictures_meet_index_by_index(tmp_path):
    square = SLICE[:, :13]
    rows = array(tmp_path / "rows.npy", square)
    columns = array(tmp_path / "columns.npy", np.asfortranarray(square[..., None]))
    assert dice(rows, columns) == dice(picture(tmp_path / "a.png", square), columns)
    assert dice(rows, columns) == {"1": 1, "2": 1}
    turned = array(tmp_path / "a.npy", LABELS), array(tmp_path / "b.npy", LABELS.T)
    assert "(21, 13, 8)" in refusal("compare", *turned)


@pytest.mark.parametrize(
    ("voxels", "words"),
    [
        (np.eye(3, dtype=np.uint8)[SLICE], "one-hot"),
        (np.stack([label == SLICE for label in range(3)]), "one-hot"),
        (np.stack([LABELS, LABELS]), "4 dimensions"),
        (np.array({"mask": SLICE}), "pickled"),
        (SLICE.astype(complex), "c16"),
    ],
)
def test_arrays_that_are_no_label_maps_are_refused(tmp_path, voxels, words):
    path = array(tmp_path / "a.npy", voxels)
    assert words in refusal("compare", path, path)


def test_an_array_has_no_place_on_a_seg(tmp_path):
    path = array(tmp_path / "a.npy", LABELS[1:7])
    assert "no position" in refusal("compare", FOLDER / "binary.dcm", path)


def test_an_npz_is_read_where_one_array_can_be_the_mask(tmp_path):
    volume, path = nifti(tmp_path / "a.nii", LABELS), tmp_path / "a.npz"
    np.savez_compressed(path, imgs=NOISE, gts=LABELS, spacing=[1, 2, 3], affine=AFFINE)
    assert dice(volume, path) == {"1": 1, "2": 1}
    np.savez(path, label=LABELS, output=LABELS * 0)
    assert "label, output" in refusal("compare", volume, path)


def test_what_accompanies_a_mask_is_no_case(tmp_path):
    nifti(tmp_path / "a.nii.gz", LABELS)
    np.savez(tmp_path / "a.npz", probabilities=np.zeros((3, *LABELS.shape)))
    picture(tmp_path / "overview.jpg", PHOTO)
    write(tmp_path / "b.dcm", contours())
    assert dice(tmp_path, tmp_path) == {"1": 1, "2": 1}


def test_a_png_beside_its_dicom_scan_is_the_mask(tmp_path):
    picture(tmp_path / "a.png", SLICE)
    write(tmp_path / "a.dcm", edited("binary.dcm", b"1.1.66.4", b"1.1.2\0\0\0"))
    assert dice(tmp_path, tmp_path) == {"1": 1, "2": 1}


@pytest.mark.parametrize("name", ["a.jpg", "a.tif"])
def test_photographs_are_taken_for_restoration(tmp_path, name):
    picture(tmp_path / name, PHOTO)
    assert compare(tmp_path, tmp_path).value("ssim") == 1


@pytest.mark.parametrize("name", ["a.npy", "a.tif"])
def test_confidence_maps(tmp_path, name):
    confidences = np.where(LABELS == 2, 0.25, 0).astype(np.float32)
    confidences[6] *= 3
    confidences[0, 9:, 9:] = 0.5
    if name == "a.npy":
        array(tmp_path / name, confidences.T.astype(">f2", order="C"))
    else:
        first, *rest = map(Image.fromarray, confidences)
        first.save(tmp_path / name, save_all=True, append_images=rest)
    truth = nifti(tmp_path / "a.nii", (LABELS == 2).astype(np.uint8))
    # By confidence: a hit, a false positive and a hit.
    found = compare(truth, tmp_path / name, "--kind", "detection", "--metrics", "lesion_ap")
    assert found.value("lesion_ap") == pytest.approx((1 + 2 / 3) / 2)


@pytest.mark.parametrize(
    ("name", "voxels"),
    [(name, LABELS) for name in ("tiled", "big", "ome", "imagej")]
    + [("bits", LABELS > 0), ("planes", LABELS[1:4])],
)
def test_the_stacks_of_tifffile(tmp_path, name, voxels):
    voxels = voxels.astype(np.uint8)
    found = dice(nifti(tmp_path / "a.nii", voxels), FOLDER / f"{name}.tif")
    assert found == {str(label): 1 for label in np.unique(voxels)[1:]}


@pytest.mark.parametrize(
    ("mode", "compression"),
    [("L", name) for name in ("raw", "tiff_lzw", "tiff_adobe_deflate", "packbits")]
    + [("1", name) for name in ("raw", "group3", "group4")]
    + [(mode, "tiff_lzw") for mode in ("P", "RGB", "RGBA", "LA", "I;16")],
)
def test_a_tiff_is_the_png_of_the_same_pixels(tmp_path, mode, compression):
    image = Image.fromarray(SLICE == 1 if mode == "1" else SLICE)
    if mode in ("P", "RGB"):
        image.putpalette([0, 0, 0, 200, 10, 0, 0, 90, 255])
    image = image.convert(mode)
    png = picture(tmp_path / "a.png", image)
    tiff = picture(tmp_path / "a.tiff", image, compression=compression)
    assert list(dice(png, tiff).values()) == [1] * (1 if mode == "1" else 2)
    shown = {"P": "RGB", "RGBA": "RGB", "LA": "L", "1": "L"}.get(mode, mode)
    assert_same_picture(tiff, np.array(image.convert(shown)), tmp_path)


@pytest.mark.parametrize(
    "options",
    [{"subsampling": 0}, {"subsampling": 1}, {"quality": 30}, {"progressive": True}, None],
)
def test_a_jpeg_has_the_pixels_that_pillow_gives(tmp_path, options):
    path = picture(tmp_path / "a.jpg", PHOTO if options else PHOTO[..., 0], **options or {})
    assert_same_picture(path, np.array(Image.open(path)), tmp_path)


def test_a_jpeg_that_is_cut_short_is_refused(tmp_path):
    whole = picture(tmp_path / "a.jpg", PHOTO)
    cut = write(tmp_path / "b.jpg", whole.read_bytes()[:-200])
    assert "ends too early" in refusal("compare", whole, cut, "--kind", "restoration")


@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_jpeg_mask_needs_a_threshold(tmp_path, mode):
    truth = np.kron(SLICE == 1, np.ones((5, 5), np.uint8))
    png = picture(tmp_path / "a.png", truth * 255)
    jpeg = picture(tmp_path / "a.jpg", Image.open(png).convert(mode), quality=3)
    bright = np.array(Image.open(jpeg).convert("L")) >= 128
    for pair in (png, jpeg), (jpeg, png):
        assert "threshold=0.5" in refusal("compare", *pair, "--kind", "segmentation")
        found = dice(*pair, "--set", "threshold=0.5")
        assert list(found.values()) == [overlap(truth > 0, bright)]


def test_a_png_may_be_named_jpg(tmp_path):
    path = picture(tmp_path / "a.jpg", SLICE, format="PNG")
    assert dice(array(tmp_path / "a.npy", SLICE), path) == {"1": 1, "2": 1}


@pytest.mark.parametrize("order", "CF")
def test_arrays_are_pictures(tmp_path, order):
    deep = PHOTO[..., 0] * np.uint16(251)
    for stored, shown in (
        (PHOTO, PHOTO),
        (np.moveaxis(PHOTO, 2, 0), PHOTO),
        (deep.astype(">u2"), deep),
    ):
        assert_same_picture(array(tmp_path / "a.npy", stored.copy(order)), shown, tmp_path)
    real = array(tmp_path / "a.npy", PHOTO / 255)
    assert "8 or 16 bits" in refusal("compare", real, real, "--kind", "restoration")


def test_a_benchmark_of_mixed_formats_is_scored_and_split(tmp_path):
    classes = [{"name": "liver", "labels": [1]}, {"name": "lesion", "labels": [2]}]
    task = {"id": "organs", "kind": "segmentation", "classes": classes, "metrics": ["dice"]}
    benchmark = write_benchmark(tmp_path / "benchmark", task)
    references = benchmark / "dev/organs/reference"
    array(references / "a.npy", LABELS)
    shutil.copy(FOLDER / "wide.dcm", references / "b.dcm")
    shutil.copy(FOLDER / "tiled.tif", references / "c.tif")
    shutil.copy(FOLDER / "map_rle.dcm", references / "d.dcm")
    for name in "abcd":
        nifti(tmp_path / f"entry/organs/{name}.nii.gz", LABELS)
    scored = results("score", benchmark, tmp_path / "entry", "--bootstrap", 0)
    assert list(scored.case_values().values()) == [1] * 12
    voxtally("split", benchmark, "--seed", 1)
    held_out = list(benchmark.glob("private/*/organs/reference/*"))
    assert len(held_out) == len(list(references.iterdir())) == 2
