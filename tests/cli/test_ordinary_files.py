"""Files as nibabel, Pillow, pandas and zip tools write them score as clean ones do."""

import gzip
import io
import itertools
import re
import resource
import shutil
import struct
import zipfile
import zlib

import nibabel
import numpy as np
import pandas as pd
import pytest
from harness import compare, refusal, voxtally, write, write_nifti
from PIL import Image

AFFINE = np.array([[-0.8, 0, 0, 90], [0, 1.5, 0, -20], [0, 0, 3, 7], [0, 0, 0, 1]])
REFERENCE, PREDICTION = np.random.default_rng(1).choice(np.uint8([0, 0, 1, 2, 7]), (2, 9, 7, 5))


def image(voxels=PREDICTION, affine=AFFINE, kind=nibabel.Nifti1Image, order="<", dtype=None):
    made = kind(voxels, affine, kind.header_class(endianness=order))
    made.set_data_dtype(dtype or voxels.dtype)
    return made


def every_orientation():
    for axes, signs in itertools.product(
        itertools.permutations(range(3)), itertools.product((1, -1), repeat=3)
    ):
        turned = image().as_reoriented(np.column_stack([axes, signs]))
        yield turned.to_bytes()
        turned.set_qform(turned.affine, code=1)
        turned.set_sform(None, code=0)
        yield turned.to_bytes()


def every_type():
    for kind, order, code in itertools.product(
        (nibabel.Nifti1Image, nibabel.Nifti2Image), "<>", "bBhHiIqQfd"
    ):
        yield image(PREDICTION.astype(code), kind=kind, order=order).to_bytes()
    for stored in (np.uint8, np.int8, np.int16):
        yield image(PREDICTION.astype(np.float32), dtype=stored).to_bytes()


def other_habits():
    yield image(PREDICTION[..., None, None]).to_bytes()
    yield image(affine=AFFINE + np.pad([[1e-4]] * 3, [(0, 1), (3, 0)])).to_bytes()
    for unit, factor in (("meter", 1e-3), ("micron", 1e3)):
        scaled = image(affine=np.diag([factor] * 3 + [1]) @ AFFINE)
        scaled.header.set_xyzt_units(unit, "sec")
        yield scaled.to_bytes()
    extended = image()
    extended.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"x" * 5000))
    yield extended.to_bytes()
    plain = image().to_bytes()
    yield gzip.compress(plain)
    yield gzip.compress(plain[:100]) + gzip.compress(plain[100:400]) + gzip.compress(plain[400:])


def by_case(results):
    cases = {}
    for (case, *key), value in results.case_values().items():
        cases.setdefault(case, {})[tuple(key)] = value
    return cases


def hashes(results):
    return set(re.findall("[0-9a-f]{64}", str(results.report)))


@pytest.fixture
def clean(tmp_path):
    """One case, in folders of its own."""
    reference = write_nifti(tmp_path / "reference/é1.nii.gz", REFERENCE, affine=AFFINE)
    prediction = write_nifti(tmp_path / "prediction/é1.nii.gz", PREDICTION, affine=AFFINE)
    results = compare(reference.parent, prediction.parent)
    shared = np.sum((REFERENCE == 7) & (PREDICTION == 7))
    dice = 2 * shared / (np.sum(REFERENCE == 7) + np.sum(PREDICTION == 7))
    assert results.value("dice", "7") == pytest.approx(dice, abs=1e-9)
    return by_case(results)["é1"]


@pytest.mark.parametrize("files", [every_orientation, every_type, other_habits])
def test_volumes(tmp_path, clean, files):
    for index, content in enumerate(files()):
        write(tmp_path / f"p/c{index}{('.nii', '.NII.GZ')[index % 2]}", content)
        write(tmp_path / f"r/c{index}.nii", image(REFERENCE).to_bytes())
    results = compare(tmp_path / "r", tmp_path / "p")
    assert by_case(results) == {f"c{number}": clean for number in range(index + 1)}


def test_a_detached_header_is_read_and_hashed_with_its_voxels(tmp_path, clean):
    header = tmp_path / "pair/é1.hdr"
    header.parent.mkdir()
    nibabel.save(nibabel.Nifti1Pair(PREDICTION, AFFINE), header)
    first = compare(tmp_path / "reference", header)
    assert by_case(first) == {"é1": clean}
    with open(header.with_suffix(".img"), "r+b") as voxels:
        voxels.write(b"\2\1")
    assert hashes(compare(tmp_path / "reference", header)) != hashes(first)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("zip64", [False, True])
def test_zips(tmp_path, clean, monkeypatch, method, zip64):
    if zip64:
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1)
    with zipfile.ZipFile(tmp_path / "s.zip", "w", method) as archive:
        for litter in ("__MACOSX/x/._é1.nii", "x/.DS_Store", "x/y/plans.json", "x/notes.docx"):
            archive.writestr(litter, "litter")
        archive.writestr("x/y/é1.nii", image().to_bytes())
        archive.writestr("x/y/dataset.json", np.random.default_rng(1).bytes(100_000))
    results = compare(tmp_path / "reference", tmp_path / "s.zip")
    assert by_case(results) == {"é1": clean}
    assert "notes.docx" in results.stderr
    assert "plans.json" not in results.stderr


def test_a_case_in_two_files_is_an_error(tmp_path, clean):
    shutil.copy(tmp_path / "prediction/é1.nii.gz", tmp_path / "prediction/é1.nii")
    assert "duplicate" in refusal("compare", tmp_path / "reference", tmp_path / "prediction")


def test_accents_as_macos_stores_them_are_named(tmp_path, clean):
    (tmp_path / "prediction/é1.nii.gz").rename(tmp_path / "prediction/e\u03011.nii.gz")
    assert "macOS" in refusal("compare", tmp_path / "reference", tmp_path / "prediction")


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA", "I;16"])
def test_png_modes(tmp_path, mode):
    rows = np.uint8([[0, 255, 255], [0, 0, 255]])
    Image.fromarray(rows).convert(mode).save(tmp_path / "a.png")
    Image.fromarray(np.uint8([[0, 255, 255], [0, 0, 0]])).save(tmp_path / "r.png")
    assert compare(tmp_path / "r.png", tmp_path / "a.png").value("dice") == pytest.approx(0.8)


TRUTH = pd.DataFrame({"case_id": ["01", "02", "03", "04"], "x": [0, 1, 0, 1], "y": [1, 1, 0, 0]})
SCORES = TRUTH.assign(x=[0.1, 0.4, 0.5, 0.875], y=[0.75, 0.5, 0.25, 0.125])
SAVES = {
    "index": lambda table: table.to_csv(),
    "german": lambda table: table.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n"),
    "tabs": lambda table: "\ufeff" + table.to_csv(index=False, sep="\t", quoting=1),
    "reversed": lambda table: table.iloc[::-1, ::-1].to_csv(index=False),
    "title": lambda table: "Run 3,,\n,,\n" + table.to_csv(index=False) + ",,\n",
    "floats": lambda table: table.astype({"x": float, "y": float}).to_csv(index=False),
}


@pytest.mark.parametrize("save", SAVES)
def test_tables(tmp_path, save):
    reference = write(tmp_path / "r.csv", SAVES[save](TRUTH.astype({"y": bool})))
    prediction = write(
        tmp_path / "p.csv", SAVES[save](SCORES.rename(columns={"case_id": "CASE ID"}))
    )
    results = compare(reference, prediction)
    assert (results.value("auc", "x"), results.value("auc", "y")) == (0.75, 1)


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (SCORES.astype({"case_id": int}).to_csv(index=False), "leading zeros"),
        (SCORES.to_csv(index=False).encode("utf-16"), "UTF-16"),
        (b"PK\3\4\0", "workbook"),
    ],
)
def test_what_a_spreadsheet_did_is_named(tmp_path, content, advice):
    reference = write(tmp_path / "r.csv", TRUTH.to_csv(index=False))
    assert advice in refusal("compare", reference, write(tmp_path / "p.csv", content))


def huge_nifti():
    header = image().header
    header["dim"][1:4] = 32767
    return header.binaryblock + bytes(4)


def huge_png():
    buffer = io.BytesIO()
    Image.new("L", (1, 1)).save(buffer, "PNG")
    head = b"IHDR" + struct.pack(">IIBBBBB", 60000, 60000, 8, 0, 0, 0, 0)
    return (
        buffer.getvalue()[:12] + head + struct.pack(">I", zlib.crc32(head)) + buffer.getvalue()[33:]
    )


def huge_zip():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.nii", "")
        archive.filelist[0].file_size = 10**12
    return buffer.getvalue()


PAST_A_LIMIT = {
    "voxels.nii": huge_nifti,
    "surplus.nii.gz": lambda: gzip.compress(image().to_bytes()) + gzip.compress(bytes(10**7)) * 999,
    "axis.nrrd": lambda: "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 4294967297 1\n\n",
    "header.mha": lambda: "Comment = " + "x" * 10**6,
    "pixels.png": huge_png,
    "inflated.zip": huge_zip,
    "lines.csv": lambda: "id,x\n" + "a,1\n" * 10**7,
    "line.csv": lambda: "id,x\na," + "1" * 64 * 10**6,
    "columns.csv": lambda: "id" + ",x" * 10**6,
}


def confine():
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_limit_is_enforced_in_2_gb(tmp_path, name):
    path = write(tmp_path / name, PAST_A_LIMIT[name]())
    done = voxtally("compare", path, path, status=1, preexec_fn=confine)
    assert "past the limit of" in done.stderr
