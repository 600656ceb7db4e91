"""PSNR and SSIM through the command line."""

import numpy as np
import pytest
from harness import compare, read_csv, refusal
from PIL import Image

PHOTO = np.random.default_rng(1).integers(0, 200, (24, 32, 3), np.uint8)


def save(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)
    return path


def psnr_of(error):
    return 20 * np.log10(255 / error)


@pytest.fixture
def clips(tmp_path):
    """Two videos, whose predicted frames are too bright by a known amount."""
    for name, error in {"v1/0": 1, "v1/1": 2, "v1/2": 4, "v2/0": 51}.items():
        save(tmp_path / f"truth/{name}.png", PHOTO)
        save(tmp_path / f"guess/wrapper/{name}.png", PHOTO + error)
    return tmp_path / "truth", tmp_path / "guess"


@pytest.mark.parametrize("window", ["gaussian", "uniform"])
def test_desmoke_equals_scikit_image(data, window):
    flags = () if window == "gaussian" else ("--set", "ssim=uniform")
    found = compare(data / "desmoke/reference", data / "desmoke/prediction", *flags).case_values()
    expected = {}
    for row in read_csv(data / "desmoke/expected.csv"):
        expected[row["case"], "all", "psnr"] = float(row["psnr"])
        expected[row["case"], "all", "ssim"] = float(row[f"ssim_{window}"])
    assert found == pytest.approx(expected, rel=1e-9)


def test_tid2013_equals_the_published_values(data):
    found = compare(data / "tid2013/reference", data / "tid2013/prediction").case_values()
    for row in read_csv(data / "tid2013/expected.csv"):
        assert round(found[row["case"], "all", "ssim"], 4) == float(row["ssim_published"])


def test_frames_are_averaged_by_video_first(clips):
    result = compare(*clips)
    assert result.value("psnr") == pytest.approx((psnr_of(2) + psnr_of(51)) / 2)
    assert result.row("psnr")["n"] == "2"


def test_a_missing_frame_is_an_error_or_costs_its_video(clips):
    (clips[1] / "wrapper/v1/1.png").unlink()
    assert "no picture for 1 of 3 frames: 1" in refusal("compare", *clips)
    values = compare(*clips, "--missing", "worst").case_values()
    assert (values["v1", "all", "psnr"], values["v1", "all", "ssim"]) == (0, -1)


def test_a_surplus_frame_is_a_warning(clips):
    expected = compare(*clips).summary
    save(clips[1] / "wrapper/v2/9.png", PHOTO)
    result = compare(*clips)
    assert result.summary == expected
    assert "such as 9" in result.stderr


def test_alpha_and_repeated_grey_channels_change_nothing(tmp_path):
    grey = save(tmp_path / "grey.png", PHOTO[..., 0])
    for channels in (1, 3, 4):
        pixels = np.dstack([PHOTO[..., 0]] * min(channels, 3) + [np.full((24, 32), 255, np.uint8)])
        copy = save(tmp_path / "copy.png", pixels[..., : max(channels, 2)])
        result = compare(grey, copy)
        assert (result.value("psnr"), result.value("ssim")) == (100, 1)


def test_sixteen_bits_give_the_scores_of_eight(tmp_path):
    sides = [PHOTO[..., 0], PHOTO[..., 0] // 2]
    shallow = compare(*(save(tmp_path / f"a{i}.png", side) for i, side in enumerate(sides)))
    deep = compare(*(save(tmp_path / f"b{i}.png", s * np.uint16(257)) for i, s in enumerate(sides)))
    for metric in ("psnr", "ssim"):
        assert deep.value(metric) == pytest.approx(shallow.value(metric), rel=1e-9)


@pytest.mark.parametrize(
    ("pixels", "message"),
    [
        (PHOTO.transpose(1, 0, 2), "24 wide and 32 high"),
        (PHOTO[..., 0], "8-bit grey"),
        (PHOTO[..., 0].astype(np.uint16), "16-bit"),
    ],
)
def test_another_size_depth_or_colour_is_refused(tmp_path, pixels, message):
    error = refusal("compare", save(tmp_path / "r.png", PHOTO), save(tmp_path / "p.png", pixels))
    assert message in error
    assert "its reference is 32 wide and 24 high, in 8-bit colour" in error


def test_a_picture_smaller_than_the_window_has_only_psnr(tmp_path):
    small = save(tmp_path / "a.png", PHOTO[:10])
    assert "window of 11 pixels" in refusal("compare", small, small)
    assert compare(small, small, "--metrics", "psnr").value("psnr") == 100


def test_label_maps_are_not_taken_for_photographs(tmp_path):
    nuclei = np.kron(np.arange(100, dtype=np.uint8).reshape(10, 10), np.ones((5, 5), np.uint8))
    file = save(tmp_path / "a.png", nuclei)
    assert compare(file, file).value("dice") == 1
