"""Each type of input and each convention of axes, against MONAI and SimpleITK."""

import functools
import itertools
import tracemalloc

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk
import torch
from masks import RULES, SPACING, by_monai, one_hot, pair, refused, scored, values_of
from monai.data import MetaTensor, decollate_batch, list_data_collate
from monai.transforms import LoadImage, Orientation

import voxtally

REFERENCE, PREDICTION = pair()
EXPECTED = by_monai(REFERENCE, PREDICTION, SPACING)
AFFINE = np.array([[-0.7, 0, 0, 12], [0, 1.1, 0, -30], [0, 0, 2.5, 7], [0, 0, 0, 1]])


class Foreign:
    """A tensor that offers only DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class OnGpu:
    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, **_):
        raise BufferError("It lies on a GPU.")


LAYOUTS = {
    "fortran": np.asfortranarray,
    "reversed": lambda array: array[::-1, :, ::-1].copy()[::-1, :, ::-1],
    "every other": lambda array: np.repeat(array, 2, axis=2)[:, :, ::2],
    "permuted": lambda array: array.transpose(1, 2, 0).copy().transpose(2, 0, 1),
    "torch": lambda array: torch.from_numpy(array).long(),
    "bfloat16": lambda array: torch.from_numpy(array).bfloat16().requires_grad_(),
    "channel of one": lambda array: torch.from_numpy(array)[None],
    "MetaTensor without geometry": MetaTensor,
    "dlpack": Foreign,
    **{
        name: lambda array, name=name: array.astype(name)
        for name in ("i1", "<i2", ">i2", "u2", "i4", ">u4", "i8", "u8", "f2", "f4", ">f8")
    },
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts_and_types(layout):
    assert scored(layout(REFERENCE), PREDICTION, spacing=SPACING) == EXPECTED
    assert scored(REFERENCE, layout(PREDICTION), spacing=SPACING) == EXPECTED


@pytest.mark.parametrize("axes", list(itertools.permutations(range(3))))
def test_spacing_follows_the_axes(axes):
    sides = REFERENCE.transpose(axes), PREDICTION.transpose(axes).copy()
    assert scored(*sides, spacing=np.take(SPACING, axes)) == EXPECTED


def test_two_dimensions():
    reference, prediction = pair(1, (40, 31))
    expected = by_monai(reference, prediction, (0.5, 1.3))
    assert scored(reference, prediction, spacing=(0.5, 1.3)) == expected
    assert scored(reference[None], prediction[None], spacing=(0.5, 1.3)) == expected
    assert scored(reference[..., None], prediction[..., None], spacing=(0.5, 1.3, 9)) == expected
    images = [sitk.GetImageFromArray(side) for side in (reference, prediction)]
    for image in images:
        image.SetSpacing((1.3, 0.5))
    assert scored(*images) == expected


def test_label_maps_are_read_in_place():
    labels = np.zeros((200, 200, 400), np.int16)[:, ::-1, ::2]
    labels[5:9, 5:9, 5:9] = 1
    tracemalloc.start()
    voxtally.compare(labels, labels.T.T, metrics="dice")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < labels.nbytes / 20


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "reference.nii.gz", tmp_path / "prediction.nii.gz"
    for path, labels in zip(paths, (REFERENCE, PREDICTION), strict=True):
        nibabel.save(nibabel.Nifti1Image(labels, AFFINE), path)
    return paths


LOADERS = {
    "nibabel": nibabel.load,
    "nibabel, turned": lambda path: nibabel.load(path).as_reoriented([[2, -1], [0, 1], [1, -1]]),
    "SimpleITK": sitk.ReadImage,
    "SimpleITK, turned": lambda path: sitk.DICOMOrient(sitk.ReadImage(path), "ASL"),
    "MONAI": LoadImage(ensure_channel_first=True),
    "MONAI, turned": lambda path: Orientation("IPR")(LoadImage(ensure_channel_first=True)(path)),
    "path": str,
}


@pytest.mark.parametrize("reference", LOADERS)
def test_images_meet_by_their_geometry(files, reference):
    for prediction in LOADERS.values():
        result = voxtally.compare(LOADERS[reference](files[0]), prediction(files[1]), **RULES)
        assert values_of(result, result.cases["case"][0]) == EXPECTED


def test_an_array_follows_the_image_that_it_meets(files):
    assert scored(nibabel.load(files[0]), PREDICTION) == EXPECTED
    assert scored(sitk.ReadImage(files[0]), PREDICTION.T) == EXPECTED
    assert scored(REFERENCE, nibabel.load(files[1])) == EXPECTED
    assert values_of(voxtally.compare(files[0], PREDICTION, **RULES), "reference") == EXPECTED


def test_booleans_against_simpleitk(files):
    images = [sitk.ReadImage(path) > 0 for path in files]
    overlap, distance = sitk.LabelOverlapMeasuresImageFilter(), sitk.HausdorffDistanceImageFilter()
    overlap.Execute(*images)
    distance.Execute(*images)
    result = voxtally.compare(REFERENCE > 0, PREDICTION > 0, spacing=SPACING, surface="voxel")
    assert result.scores["dice"] == pytest.approx(overlap.GetDiceCoefficient())
    assert result.scores["hd"] == pytest.approx(distance.GetHausdorffDistance(), rel=1e-5)


def test_geometry_that_does_not_fit(files):
    reference = nibabel.load(files[0])
    moved = nibabel.Nifti1Image(PREDICTION, AFFINE + np.eye(4, k=3))
    refused("grid-mismatch", voxtally.compare, reference, moved)
    refused("invalid-geometry", voxtally.compare, reference, PREDICTION, spacing=SPACING[::-1])
    refused("invalid-geometry", voxtally.compare, REFERENCE, PREDICTION, spacing=(1, 2))
    refused("shape-mismatch", voxtally.compare, REFERENCE, PREDICTION.T)


def logits_of(labels):
    return torch.from_numpy(
        3 * one_hot(labels) + np.random.default_rng(0).random((3, *labels.shape))
    )


@pytest.mark.parametrize(
    ("form", "made"),
    [
        ("one_hot", one_hot),
        ("logits", logits_of),
        ("logits", lambda labels: logits_of(labels).half()),
        ("probabilities", lambda labels: logits_of(labels).float().softmax(0)),
    ],
)
def test_channels(form, made, files):
    channels = made(PREDICTION)
    assert scored(REFERENCE, channels, spacing=SPACING, prediction_as=form) == EXPECTED
    last = np.moveaxis(np.asarray(channels), 0, -1).copy()
    assert scored(REFERENCE, last, spacing=SPACING, prediction_as=form, channel_axis=-1) == EXPECTED
    result = voxtally.compare(files[0], channels, prediction_as=form, **RULES)
    assert values_of(result, "reference") == EXPECTED


def test_independent_channels_may_overlap():
    regions = [np.stack([side > 0, side == 2]) for side in (REFERENCE, PREDICTION)]
    arguments = {"reference_as": "one_hot", "prediction_as": "logits", "spacing": SPACING}
    found = scored(regions[0], regions[1] - 0.5, multilabel=True, **arguments)
    assert found["2", "hd95"] == pytest.approx(EXPECTED.expected["2", "hd95"], rel=1e-5)
    whole = regions[0][0], regions[1][0]
    dice = 2 * (whole[0] & whole[1]).sum() / (whole[0].sum() + whole[1].sum())
    assert found["1", "dice"] == pytest.approx(dice)
    soft = np.where(whole[1], 0.6, 0.4)
    assert scored(whole[0], soft, prediction_as="probabilities")["1", "dice"] == pytest.approx(dice)
    assert "multilabel=True" in refused(
        "bad-label", scored, regions[0], regions[1] - 0.5, **arguments
    )


def test_a_batch_has_each_case_s_geometry():
    spacings = [SPACING, (2.0, 0.5, 1.0)]
    cases = [pair(3), pair(4)]
    tensors = [
        [MetaTensor(side[None], affine=np.diag([*spacing, 1])) for side in case]
        for case, spacing in zip(cases, spacings, strict=True)
    ]
    batches = [list_data_collate(list(side)) for side in zip(*tensors, strict=True)]
    for result in (
        voxtally.compare(*batches, cases=["a", "b"], **RULES),
        voxtally.compare(*map(decollate_batch, batches), cases=["a", "b"], **RULES),
        voxtally.compare(*np.stack(cases, axis=1), cases=["a", "b"], spacing=spacings, **RULES),
    ):
        for name, case, spacing in zip("ab", cases, spacings, strict=True):
            assert values_of(result, name) == by_monai(*case, spacing)


def test_what_is_no_label_map_is_refused_with_the_argument():
    compare = voxtally.compare
    assert "prediction_as=" in refused("not-a-label-map", compare, REFERENCE, PREDICTION * 0.3)
    assert "batch=True" in refused("bad-array", compare, one_hot(REFERENCE), one_hot(PREDICTION))
    logits = logits_of(PREDICTION)
    advice = refused("bad-probability", compare, REFERENCE, logits, prediction_as="probabilities")
    assert 'prediction_as="logits"' in advice
    logits[2, 3, 4, 5] = np.nan
    refused("bad-probability", compare, REFERENCE, logits, prediction_as="logits")
    assert ".cpu()" in refused("bad-array", compare, REFERENCE, OnGpu())
    refused("bad-array", compare, REFERENCE, PREDICTION.astype(complex))
    assert "kind=" in refused("bad-option", compare, REFERENCE, PREDICTION, surfase="voxel")
    assert "metadata=" in refused("bad-option", compare, REFERENCE, PREDICTION, by="sex")


@pytest.mark.parametrize("axis", [0, -1])
def test_a_one_hot_picture_is_not_taken_for_a_volume(axis):
    labels = np.array([[0, 1, 1, 0], [0, 2, 2, 0]]), np.array([[0, 1, 0, 0], [0, 2, 2, 0]])
    pictures = [np.stack([side == label for label in range(3)], axis) for side in labels]
    compare = functools.partial(voxtally.compare, *pictures, kind="segmentation")
    assert f"channel_axis={axis}" in refused("bad-array", compare)
    forms = {"reference_as": "one_hot", "prediction_as": "one_hot", "channel_axis": axis}
    assert compare(**forms).scores["dice"] == pytest.approx((2 / 3 + 1) / 2)
    # As a volume, 7 of the 8 voxels that are set agree.
    assert compare(reference_as="labels").scores["dice"] == 7 / 8
