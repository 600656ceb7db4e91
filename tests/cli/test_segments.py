"""Synthetic segmentations of 3D Slicer: named, cropped, empty and layered."""

import gzip
import itertools

import numpy as np
import pytest
from harness import compare, refusal, results, write, write_benchmark, write_nifti
from scipy.spatial.distance import directed_hausdorff

SHAPE = (14, 12, 10)
SPACING = (0.5, 1.0, 2.0)
AFFINE = np.array([[0, -1, 0, 30], [0.5, 0, 0, -7], [0, 0, 2, 11], [0, 0, 0, 1]])


def box(*ranges):
    voxels = np.zeros(SHAPE, bool)
    voxels[tuple(slice(*own) for own in ranges)] = True
    return voxels


TRUTH = {"liver": box((3, 8), (2, 6), (2, 5)), "spleen": box((8, 11), (6, 9), (4, 7))}
GUESS = {"liver": box((1, 7), (3, 6), (2, 6)), "spleen": box((9, 13), (6, 11), (4, 9))}


def dice(left, right):
    return 2 * (left & right).sum() / (left.sum() + right.sum())


def hausdorff(left, right):
    """Between the voxels on the two boxes' faces."""

    def faces(voxels):
        points = np.argwhere(voxels)
        return points[((points == points.min(0)) | (points == points.max(0))).any(1)] * SPACING

    left, right = faces(left), faces(right)
    return max(directed_hausdorff(left, right)[0], directed_hausdorff(right, left)[0])


def label_map(segments):
    return sum((label + 1) * own for label, own in enumerate(segments.values())).astype(np.uint8)


def write_segments(path, segments, layout="shared", crop=True, turn=None, scan=False):
    """`turn` is an order of the axes and the axes to flip."""
    layers = np.array(
        [label_map(segments)] if layout == "shared" else list(segments.values()), np.uint8
    )
    affine = AFFINE.astype(float)
    if crop:
        found = np.argwhere(layers.any(0))
        low, high = (found.min(0), found.max(0) + 1) if len(found) else (np.zeros(3, int), [1] * 3)
        layers = layers[(slice(None), *map(slice, low, high))]
        affine[:, 3] = affine @ [*low, 1]
        affine = affine if len(found) else np.eye(4)
    order, flips = turn or ((0, 1, 2), ())
    for axis in flips:
        affine[:, 3] += affine[:, axis] * (layers.shape[axis + 1] - 1)
        affine[:, axis] *= -1
        layers = np.flip(layers, axis + 1)
    layers, affine = layers.transpose(0, *np.add(order, 1)), affine[:, [*order, 3]]
    *steps, origin = ("({},{},{})".format(*column[:3] * [-1, -1, 1]) for column in affine.T)
    if layout == "shared":
        layers = layers[0]
    elif layout == "last":
        layers, steps = np.moveaxis(layers, 0, -1), [*steps, "none"]
    else:
        steps = ["none", *steps]
    lines = [
        f"NRRD0004\ntype: unsigned char\ndimension: {layers.ndim}\nspace: left-posterior-superior",
        f"sizes: {' '.join(map(str, layers.shape))}\nspace directions: {' '.join(steps)}",
        f"encoding: gzip\nspace origin: {origin}",
    ]
    for at, name in enumerate(segments):
        lines += [f"Segment{at}_ID:=Segment_{at + 1}", f"Segment{at}_Name:={name}"]
        if layout != "old":
            value, layer = (at + 1, 0) if layout == "shared" else (1, at)
            lines += [f"Segment{at}_LabelValue:={value}", f"Segment{at}_Layer:={layer}"]
    if scan:
        numbers = [*AFFINE.flat, *(end for size in SHAPE for end in (0, size - 1))]
        lines.append(
            "Segmentation_ConversionParameters:=Smoothing factor|0.5|How smooth&"
            f"Reference image geometry|{';'.join(map(str, numbers))};|Of the scan&"
        )
    header = "\n".join(lines) + "\n\n"
    return write(path, header.encode() + gzip.compress(layers.tobytes("F")))


def write_labels(path, segments):
    return write_nifti(path, label_map(segments), affine=AFFINE)


def check(found, truth=TRUTH, guess=GUESS, names=None):
    for name, shown in zip(truth, names or truth, strict=True):
        assert found.value("dice", shown) == pytest.approx(dice(truth[name], guess[name]))
        assert found.value("hd", shown) == pytest.approx(hausdorff(truth[name], guess[name]))


def scores(reference, prediction, *flags):
    return compare(reference, prediction, "--surface", "voxel", *flags)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_cropped_segments_meet_in_any_orientation(tmp_path, order):
    flips = [axis for axis in range(3) if order[axis] != 1]
    reference = write_segments(tmp_path / "r.seg.nrrd", TRUTH, turn=((0, 1, 2), order[:1]))
    backwards = dict(reversed(GUESS.items()))
    prediction = write_segments(tmp_path / "p.seg.nrrd", backwards, turn=(order, flips))
    check(scores(reference, prediction))


def test_a_label_map_meets_segments_by_number_on_either_side(tmp_path):
    named = write_segments(tmp_path / "r.seg.nrrd", TRUTH)
    plain = write_labels(tmp_path / "p.nii.gz", GUESS)
    found = scores(named, plain)
    check(found)
    assert "1 is liver, 2 is spleen" in found.stderr + found.stdout
    check(scores(plain, named), names=("1", "2"))


@pytest.mark.parametrize("layout", ["layers", "old", "last"])
def test_layers_may_overlap(tmp_path, layout):
    truth = TRUTH | {"Left lobe": box((3, 6), (2, 6), (2, 4))}
    guess = GUESS | {"Left lobe": box((2, 6), (3, 6), (2, 4))}
    reference = write_segments(tmp_path / "r.seg.nrrd", truth, layout)
    spelt = {name.upper().replace(" ", "_"): own for name, own in reversed(guess.items())}
    check(scores(reference, write_segments(tmp_path / "p.nrrd", spelt, "layers")), truth, guess)


@pytest.mark.parametrize("scan", [False, True])
def test_an_empty_segmentation_has_no_place(tmp_path, scan):
    nothing = {name: np.zeros(SHAPE, bool) for name in TRUTH}
    empty = write_segments(tmp_path / "e.seg.nrrd", nothing, scan=scan)
    plain = write_labels(tmp_path / "p.nii.gz", GUESS)
    for found in scores(empty, plain), scores(plain, empty):
        assert found.value("dice") == 0
        assert found.value("hd") == pytest.approx(np.linalg.norm(np.multiply(SHAPE, SPACING)))


def test_a_missed_segment_costs_the_diagonal_of_the_stated_scan(tmp_path):
    reference = write_segments(tmp_path / "r.seg.nrrd", TRUTH, scan=True)
    prediction = write_segments(tmp_path / "p.seg.nrrd", {"liver": GUESS["liver"]})
    diagonal = np.linalg.norm(np.multiply(SHAPE, SPACING))
    assert scores(reference, prediction).value("hd", "spleen") == pytest.approx(diagonal)


def test_a_box_of_one_slice_is_a_volume(tmp_path):
    thin = {"liver": box((3, 8), (2, 6), (2, 3))}
    found = scores(
        write_segments(tmp_path / "r.seg.nrrd", thin), write_labels(tmp_path / "p.nii", thin)
    )
    assert (found.value("dice"), found.value("reference_ml")) == (1, pytest.approx(0.02))


def test_no_labelled_voxel_is_lost(tmp_path):
    small = write_nifti(tmp_path / "s.nii", label_map(TRUTH)[:9], affine=AFFINE)
    named = write_segments(tmp_path / "n.seg.nrrd", GUESS)
    assert "outside the reference" in refusal("compare", small, named)
    assert "reach outside" in refusal("compare", named, small)
    assert "shape-mismatch" in refusal("compare", write_labels(tmp_path / "w.nii", TRUTH), small)
    between = AFFINE.copy()
    between[2, 3] += 1
    off = write_nifti(tmp_path / "o.nii", label_map(TRUTH), affine=between)
    assert "grid-mismatch" in refusal("compare", off, named)


def test_other_names_are_a_choice(tmp_path):
    reference = write_segments(tmp_path / "r.seg.nrrd", TRUTH)
    german = dict(zip(("Leber", "spleen"), GUESS.values(), strict=True))
    prediction = write_segments(tmp_path / "p.seg.nrrd", german)
    said = refusal("compare", reference, prediction)
    assert all(word in said for word in ("Leber", "liver", "segments=number", "segments=name"))
    check(scores(reference, prediction, "--set", "segments=number"), names=("1", "2"))
    assert scores(reference, prediction, "--set", "segments=name").value("dice", "liver") == 0
    unnamed = dict(zip(("Segment_1", "Segment_2"), GUESS.values(), strict=True))
    check(scores(reference, write_segments(tmp_path / "d.seg.nrrd", unnamed)))


def test_numbers_that_change_between_files_settle_nothing(tmp_path):
    write_segments(tmp_path / "named/a.seg.nrrd", TRUTH)
    write_segments(tmp_path / "named/b.seg.nrrd", dict(reversed(TRUTH.items())))
    for case in "ab":
        write_labels(tmp_path / f"plain/{case}.nii.gz", GUESS)
    for sides in ("named", "plain"), ("plain", "named"):
        assert "ambiguous-segments" in refusal("compare", *(tmp_path / side for side in sides))


def test_white_is_the_only_segment(tmp_path):
    truth = {"liver": TRUTH["liver"]}
    named = write_segments(tmp_path / "r.seg.nrrd", truth)
    white = write_nifti(tmp_path / "p.nii", GUESS["liver"] * np.uint8(255), affine=AFFINE)
    check(scores(named, white), truth)
    check(scores(white, named), truth, names=("255",))


def test_a_label_that_no_segment_has_is_a_choice(tmp_path):
    named = write_segments(tmp_path / "r.seg.nrrd", TRUTH)
    labels = label_map(GUESS)
    plain = write_nifti(tmp_path / "p.nii", labels + (labels == 2), affine=AFFINE)
    assert "No segment has the number 3" in refusal("compare", named, plain)
    check(scores(named, plain, "--set", "predicted_labels=3:2"))
    assert scores(named, plain, "--set", "labels=reference").value("dice", "spleen") == 0


def test_segments_meet_class_files(tmp_path):
    for name, own in GUESS.items():
        write_labels(tmp_path / f"files/a/{name}.nii.gz", {name: own})
        write_segments(tmp_path / f"boxes/a/{name}.seg.nrrd", {"Segment_1": own})
    write_segments(tmp_path / "named/a.seg.nrrd", dict(reversed(TRUTH.items())))
    for other in tmp_path / "files", tmp_path / "boxes":
        check(scores(tmp_path / "named", other))
        check(scores(other, tmp_path / "named"))


def test_declared_classes_take_names_aliases_and_unions(tmp_path):
    classes = [
        {"name": "liver", "labels": [1], "aliases": ["Leber"]},
        {"name": "spleen", "labels": [2]},
        {"name": "both", "labels": [1, 2]},
    ]
    task = {"id": "t", "kind": "segmentation", "classes": classes, "options": {"surface": "voxel"}}
    folder = write_benchmark(tmp_path / "b", task, statistics={"draws": 0})
    write_labels(folder / "dev/t/reference/a.nii.gz", TRUTH)
    sent = {"Spleen": GUESS["spleen"], "leber": GUESS["liver"]}
    write_segments(tmp_path / "sent/t/a.seg.nrrd", sent)
    found = results("score", folder, tmp_path / "sent")
    check(found)
    assert found.value("dice", "both") == pytest.approx(
        dice(label_map(TRUTH) > 0, label_map(GUESS) > 0)
    )
    write_segments(tmp_path / "sent/t/a.seg.nrrd", {"Foie": GUESS["liver"]})
    assert "ambiguous-segments" in refusal("score", folder, tmp_path / "sent")


def test_an_entry_gains_nothing_by_its_crop(tmp_path):
    task = {"id": "t", "kind": "segmentation", "metrics": ["dice", "hd"]}
    folder = write_benchmark(tmp_path / "b", task, statistics={"draws": 0})
    write_segments(folder / "dev/t/reference/a.seg.nrrd", TRUTH)
    found = []
    for crop in True, False:
        write_segments(tmp_path / "sent/t/a.seg.nrrd", {"liver": GUESS["liver"]}, crop=crop)
        found.append(results("score", folder, tmp_path / "sent").case_values())
    assert found[0] == found[1]
    assert found[0]["a", "liver", "dice"] == pytest.approx(dice(TRUTH["liver"], GUESS["liver"]))


def test_a_candidate_outside_a_cropped_reference_is_a_false_positive(tmp_path):
    reference = write_segments(tmp_path / "r.seg.nrrd", {"lesion": TRUTH["liver"]})
    confidences = (0.9 * TRUTH["liver"] + 0.4 * GUESS["spleen"]).astype(np.float32)
    prediction = write_nifti(tmp_path / "p.nii", confidences, affine=AFFINE)
    found = compare(reference, prediction, "--kind", "detection")
    assert (found.value("lesion_sensitivity"), found.value("false_positives")) == (1, 1)
