"""Headers that contradict themselves, sheared grids, pictures against volumes, and pixels."""

import json

import nibabel
import numpy as np
import pytest
from harness import compare, refusal, voxtally, write, write_benchmark, write_nifti
from PIL import Image

SHAPE = (8, 7, 6)
REAL = np.diag([0.5, 1.5, 3, 1])
TILTED = np.array([[1, 0, 0.5, 0], [0, 1, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1]])


def voxel(*index):
    voxels = np.zeros(SHAPE, np.uint8)
    voxels[index] = 1
    return voxels


def write_forms(path, voxels, sform, qform=None, pixdim=None):
    image = nibabel.Nifti1Image(voxels, None)
    image.header.set_qform(qform, code=0 if qform is None else 1)
    image.header.set_sform(sform, code=1)
    if pixdim:
        image.header.set_zooms(pixdim)
    nibabel.save(image, path)
    return path


def distance(reference, prediction, *flags):
    return compare(reference, prediction, "--surface", "voxel", *flags).value("hd")


def units(report):
    return {metric["id"]: metric["unit"] for metric in report["tasks"][0]["metrics"]}


def test_qform_and_pixdim_outvote_a_sform_of_unit_steps(tmp_path):
    reference = write_forms(tmp_path / "r.nii", voxel(1, 1, 1), np.eye(4), REAL)
    # nibabel copies only the sform into a new image, and ITK only the qform.
    for sform, qform in (np.eye(4), REAL), (np.eye(4), None), (REAL, REAL):
        prediction = write_forms(tmp_path / "p.nii", voxel(1, 1, 3), sform, qform)
        assert distance(reference, prediction) == 6


@pytest.mark.parametrize("second", [{"qform": REAL}, {"pixdim": (0.5, 1.5, 3)}])
def test_two_spacings_are_a_choice_where_they_matter(tmp_path, second):
    sform = np.diag([2, 2, 2, 1])
    reference = write_forms(tmp_path / "r.nii", voxel(1, 1, 1), sform, **second)
    prediction = write_forms(tmp_path / "p.nii", voxel(1, 1, 3), sform, **second)
    said = refusal("compare", reference, prediction)
    assert all(word in said for word in ("2×2×2", "0.5×1.5×3", "nifti_form=qform"))
    assert distance(reference, prediction, "--set", "nifti_form=sform") == 4
    assert distance(reference, prediction, "--set", "nifti_form=qform") == 6
    assert compare(reference, reference, "--metrics", "dice,missed").value("dice") == 1


def test_the_reference_settles_a_predictions_forms(tmp_path):
    reference = write_nifti(tmp_path / "r.nii", voxel(1, 1, 1), affine=REAL)
    other = np.diag([-2, 2, 2, 1])
    for forms in (other, REAL), (REAL, other):
        assert distance(reference, write_forms(tmp_path / "p.nii", voxel(1, 1, 3), *forms)) == 6


def test_a_flip_between_the_forms_is_a_choice_unless_both_files_have_it(tmp_path):
    mirrored = REAL.copy()
    mirrored[0] = [-0.5, 0, 0, 3.5]
    plain = write_nifti(tmp_path / "r.nii", voxel(1, 1, 1), affine=REAL)
    torn = write_forms(tmp_path / "p.nii", voxel(1, 1, 1), REAL, mirrored)
    for sides in (plain, torn), (torn, plain):
        assert "conflicting-affines" in refusal("compare", *sides)
        assert distance(*sides, "--set", "nifti_form=sform") == 0
        assert distance(*sides, "--set", "nifti_form=qform") == 2.5
    assert distance(torn, write_forms(tmp_path / "q.nii", voxel(1, 1, 3), REAL, mirrored)) == 6


@pytest.mark.parametrize("qform", [None, TILTED, np.diag([1, 1, 2, 1])])
def test_a_sheared_grid_has_overlap_and_volumes_but_no_distances(tmp_path, qform):
    lengths = None if qform is not None else tuple(np.linalg.norm(TILTED, axis=0)[:3])
    image = write_forms(tmp_path / "r.nii", voxel(1, 1, 1), TILTED, qform, lengths)
    found = compare(image, image)
    assert (found.value("dice"), found.value("reference_ml")) == (1, pytest.approx(0.002))
    assert not {"hd", "nsd"} & set(units(found.report))
    said = refusal("compare", image, image, "--metrics", "iou,hd95")
    assert "sheared-grid" in said and "--metrics iou" in said


def test_a_lesion_on_a_sheared_grid_has_its_true_diameter(tmp_path):
    voxels = sum(voxel(step, 1, step) for step in range(5))
    image = write_nifti(tmp_path / "r.nii", voxels, affine=TILTED)
    # The ends lie (6, 0, 8) mm apart; at right angles that would be 9.2 mm.
    found = compare(image, image, "--kind", "detection", "--set", "diameter_bins_mm=9.9,10")
    assert any("9.9-10 mm" in row["subgroup"] for row in found.summary)


@pytest.mark.parametrize(
    ("steps", "origin", "flipped"),
    [
        ((-1, -1), (0, 0), False),
        ((-0.5, -0.25), (40, 9), False),
        ((1, 1), (0, 0), False),
        ((1, 1), (-7, -6), True),
    ],
)
def test_a_picture_meets_its_conversion(tmp_path, steps, origin, flipped):
    pixels = voxel(1, slice(1, 3), 1)[:, :, 1]
    Image.fromarray(pixels.T).save(tmp_path / "a.png")
    affine = np.diag([*steps, 1.0, 1])
    affine[:2, 3] = origin
    volume = write_nifti(tmp_path / "a.nii", np.flip(pixels) if flipped else pixels, affine=affine)
    encoded = write(tmp_path / "a.csv", "id,height,width,rle\na,7,8,9 2\n")
    for picture in tmp_path / "a.png", encoded:
        for sides, unit in ((picture, volume), "px"), ((volume, picture), "mm"):
            found = compare(*sides)
            assert (found.value("dice"), units(found.report)["hd"]) == (1, unit)


def test_pixels_are_never_called_millimetres(tmp_path):
    nrrd = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: text\n\n1 0 0 0 0 0 0 0"
    image = write(tmp_path / "a.nrrd", nrrd)
    found = compare(image, image, "--html", tmp_path / "report.html")
    assert units(found.report)["hd95"] == "px" and "reference_ml" not in units(found.report)
    assert found.report["tasks"][0]["conventions"]["in_pixels"]
    assert "tolerance 2 px" in found.stdout and "mm" not in found.stdout
    page = (tmp_path / "report.html").read_text()
    assert "(px)" in page and "(mm)" not in page and "tolerance_mm" not in page


def test_pixels_and_millimetres_are_not_averaged(tmp_path):
    pixels = voxel(1, 1, 1)[:, :, 1]
    write_nifti(tmp_path / "set/a.nii", pixels, (0.5, 0.5, 1))
    Image.fromarray(pixels).save(tmp_path / "set/b.png")
    sides = tmp_path / "set", tmp_path / "set"
    assert "mixed-units" in refusal("compare", *sides)
    assert "--metrics dice" in refusal("compare", *sides, "--metrics", "dice,nsd")
    by_volume = "--metrics", "dice", "--set", "averaging=pooled_volume"
    assert "mixed-units" in refusal("compare", *sides, *by_volume)
    assert compare(*sides, "--metrics", "dice").value("dice") == 1


def test_shards_caches_and_boards_keep_the_unit(tmp_path):
    task = {"id": "t", "kind": "segmentation", "metrics": ["hd"], "options": {"shape": [4, 4]}}
    folder = write_benchmark(tmp_path / "b", task, version=1.0, statistics={"draws": 0})
    write(folder / "dev/t/reference.csv", "id,rle\na,1 2\nb,5 2\n")
    sent = write(folder / "submissions/m/dev/t.csv", "id,rle\na,5 2\nb,5 2\n").parent
    manifest = {"format": "voxtally-submission", "version": 1.0, "team": "synthetic"}
    write(sent.parent / "submission.json", json.dumps(manifest))
    shards = [tmp_path / f"{index}.tables" for index in (1, 2)]
    for index, shard in enumerate(shards, 1):
        voxtally("score", folder, sent, "--shard", f"{index}/2", "--tables", shard)
    merged = voxtally("merge", folder, sent, *shards, "--json", "-").stdout
    assert units(json.loads(merged)) == {"hd": "px"}
    for _ in range(2):
        voxtally("leaderboard", folder, "--cache", tmp_path / "cache")
        board = json.loads((folder / "leaderboard.json").read_text())
        assert units(board["splits"][0]["boards"][0]) == {"hd": "px"}
        assert board["benchmark"]["tasks"][0]["conventions"]["in_pixels"]
