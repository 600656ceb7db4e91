"""Surgical phases through the command line."""

from pathlib import Path

import numpy as np
import pytest
from harness import compare, read_csv, refusal, results, write, write_benchmark

NAMES = [
    "Preparation",
    "CalotTriangleDissection",
    "ClippingCutting",
    "GallbladderDissection",
    "GallbladderPackaging",
    "CleaningCoagulation",
    "GallbladderRetraction",
]
TRUTH = {"a": "0000111122", "b": "00001111"}
GUESS = {"a": "0001111011", "b": "00001111"}


def lines(digits, pattern="{frame}\t{phase}\n", step=25):
    return "".join(
        pattern.format(frame=step * at, phase=digit, name=NAMES[int(digit) % 7])
        for at, digit in enumerate(digits)
    )


def videos(folder, phases, header="", suffix=".txt", **style):
    for video, digits in phases.items():
        write(folder / f"{video}{suffix}", header + lines(digits, **style))
    return folder


def overall(result):
    return {row["metric"]: row["value"] for row in result.summary if row["class"] == "all"}


@pytest.fixture
def truth(tmp_path):
    return videos(tmp_path / "truth", TRUTH)


@pytest.fixture
def guess(tmp_path):
    return videos(tmp_path / "guess", GUESS)


def test_cholec80_gives_its_expected_values(data):
    result = compare(data / "cholec80/reference", data / "cholec80/prediction")
    for row in read_csv(data / "cholec80/expected.csv"):
        assert result.value(row["metric"]) == pytest.approx(float(row["value"]), abs=1e-9)


def test_worked_example(truth, guess):
    """Video b is perfect. In a, phase 0 has 3 of 4 frames right among 4 predicted, phase 1 has 3
    of 4 among 6, and phase 2 is never predicted. Its segments are 0 1 2 against 0 1 0 1."""
    result = compare(truth, guess)
    expected = {
        "accuracy": (0.6 + 1) / 2,
        "precision": (7 / 8 + 3 / 4 + 0) / 3,
        "recall": (7 / 8 + 7 / 8 + 0) / 3,
        "jaccard": (4 / 5 + 5 / 7 + 0) / 3,
        "f1": (7 / 8 + 4 / 5 + 0) / 3,
        "edit": (0.5 + 1) / 2,
        "f1_at_10": 8 / 11,
        "f1_at_25": 8 / 11,
        "f1_at_50": 8 / 11,
    }
    assert {metric: float(v) for metric, v in overall(result).items()} == pytest.approx(expected)
    assert result.row("recall", "2")["n"] == "1"


def relaxed_scores(truth, guess, legacy, window=10):
    """Cholec80's relaxed evaluation on whole arrays: accuracy, and three scores a phase."""
    difference = guess - truth
    edges = [0, *(np.flatnonzero(np.diff(truth)) + 1), len(truth)]
    for begin, end in zip(edges, edges[1:], strict=False):
        part, size = difference[begin:end], min(window, end - begin)
        part[:size][np.isin(part[:size], [-1, -2] if truth[begin] >= 5 else [-1])] = 0
        early = np.isin(part[-size:], [1, 2] if truth[begin] >= 3 else [1])
        (part[:size] if legacy else part[-size:])[early] = 0
    scores = {("all", "accuracy"): np.mean(difference == 0)}
    for phase in np.unique(truth):
        true, predicted = truth == phase, guess == phase
        hits = np.sum(difference[true | predicted] == 0)
        scores[str(phase), "jaccard"] = hits / np.sum(true | predicted)
        scores[str(phase), "recall"] = min(hits / true.sum(), 1)
        if predicted.any():
            scores[str(phase), "precision"] = min(hits / predicted.sum(), 1)
        elif hits or not legacy:
            scores[str(phase), "precision"] = 1 if legacy else 0
    return scores


def assert_relaxed(reference: Path, prediction: Path, mode):
    found = compare(reference, prediction, "--set", f"boundaries={mode}").case_values()
    expected = {}
    for file in reference.iterdir():
        truth, guess = (np.loadtxt(f, int)[:, 1] for f in (file, prediction / file.name))
        scores = relaxed_scores(truth, guess, mode == "relaxed_legacy")
        expected |= {(file.stem, *key): value for key, value in scores.items()}
    metrics = ("accuracy", "precision", "recall", "jaccard")
    assert expected == pytest.approx(
        {
            key: value
            for key, value in found.items()
            if key[2] in metrics and (key[1] == "all") == (key[2] == "accuracy")
            if value is not None
        }
    )


@pytest.mark.parametrize("mode", ["relaxed", "relaxed_legacy"])
def test_relaxed_modes_on_random_videos(tmp_path, mode):
    random = np.random.default_rng(5)

    def video():
        return "".join(np.repeat(random.integers(0, 7, 60), random.integers(1, 30, 60)).astype(str))

    sides = [{f"v{index}": video()[:150] for index in range(30)} for _ in range(2)]
    assert_relaxed(videos(tmp_path / "r", sides[0]), videos(tmp_path / "p", sides[1]), mode)


@pytest.mark.parametrize("mode", ["relaxed", "relaxed_legacy"])
def test_relaxed_modes_on_cholec80(data, mode):
    assert_relaxed(data / "cholec80/reference", data / "cholec80/prediction", mode)


STYLES = {
    "header": {"header": "Frame\tPhase\n"},
    "names": {"header": "Frame\tPhase\n", "pattern": "{frame}\t{name}\n"},
    "windows": {"header": "\ufeff", "pattern": "{frame}\t{phase}\r\n\r\n"},
    "spaces": {"header": "Frame Phase\n", "pattern": " {frame}  {name} \n"},
    "numpy": {"pattern": "{frame:.18e} {phase}.000000000000000000e+00\n"},
    "phases alone": {"pattern": "{name}\n"},
    "csv": {"suffix": ".csv", "header": "frame,phase\n", "pattern": "{frame},{phase}\n"},
    "csv under a title": {
        "suffix": ".csv",
        "header": "Export\nby ward 3\n\nframe,phase\n",
        "pattern": "{frame},{phase}\n",
    },
    "csv without header": {"suffix": ".CSV", "pattern": '{frame};"{name}"\n'},
    "csv reordered": {
        "suffix": ".csv",
        "header": "Phase,x,Frame\n",
        "pattern": "{phase},,{frame}\n",
    },
}


@pytest.mark.parametrize("style", STYLES)
def test_every_way_of_saving_gives_the_same_scores(tmp_path, truth, guess, style):
    expected = overall(compare(truth, guess))
    assert overall(compare(truth, videos(tmp_path / "p", GUESS, **STYLES[style]))) == expected
    assert overall(compare(videos(tmp_path / "r", TRUTH, **STYLES[style]), guess)) == expected


def test_one_table_may_hold_all_videos_in_any_order(tmp_path, truth, guess):
    def table(name, phases):
        rows = "".join(lines(d, video + ",{frame},{phase}\n") for video, d in phases.items())
        return write(tmp_path / name, "video,frame,phase\n" + "\n".join(rows.split()[::-1]))

    expected = compare(truth, guess).summary
    assert compare(table("r.csv", TRUTH), guess).summary == expected
    assert compare(truth, table("p.csv", GUESS)).summary == expected


def test_frame_step_scores_every_nth_frame(tmp_path, truth, guess):
    full_rate = {video: "".join(d + "6" * 24 for d in digits) for video, digits in TRUTH.items()}
    dense = videos(tmp_path / "dense", full_rate, step=1)
    assert "--set frame_step=25" in refusal("compare", dense, guess)
    assert overall(compare(dense, guess, "--set", "frame_step=25")) == overall(
        compare(truth, guess)
    )


def test_declared_classes_name_the_numbers(tmp_path):
    classes = [
        {"name": "open", "labels": [1]},
        {"name": "close", "labels": [2], "aliases": ["end"]},
    ]
    benchmark = write_benchmark(tmp_path / "b", {"id": "t", "kind": "phase", "classes": classes})
    videos(benchmark / "dev/t/reference", {"a": "1122"})
    guess = write(tmp_path / "s/a.txt", "0 Open\n25 END\n50 2\n75 close\n")
    assert results("score", benchmark, guess.parent).value("recall", "open") == 0.5
    write(guess, lines("0122"))
    assert "where the phases are open, close" in refusal("score", benchmark, guess.parent)


def test_a_missing_video_takes_the_worst_scores(truth, guess):
    (guess / "a.txt").unlink()
    assert "a" in refusal("compare", truth, guess)
    result = compare(truth, guess, "--missing", "worst")
    assert result.value("accuracy") == result.value("edit") == 0.5
    assert result.value("f1_at_10") == pytest.approx(4 / (4 + 10 + 3))


def test_phases_numbered_from_one_get_a_hint_and_their_low_score(tmp_path, truth):
    shifted = {video: "".join(str(int(d) + 1) for d in digits) for video, digits in TRUTH.items()}
    result = compare(truth, videos(tmp_path / "p", shifted), "--set", "predicted_labels=as_given")
    assert result.value("accuracy") == 0
    assert "from 0 and the other from 1" in result.stderr


def test_a_phase_that_no_reference_has_is_wrong_and_gets_a_warning(tmp_path, truth):
    result = compare(truth, videos(tmp_path / "p", TRUTH | {"b": "00001199"}))
    assert result.value("accuracy") == (1 + 0.75) / 2
    assert 'No reference has phase "9"' in result.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines("0000111"), "frame 175 is missing"),
        (lines("000011111"), "frame 200 is surplus"),
        (lines("00001111", step=1), "frame 1 is surplus"),
        (lines("00001111", "{phase}\n") + "1\n", "The prediction has 9 frames"),
        (lines("00001111") + "0\t1\n", "Frame 0 occurs more than once"),
        (lines("0000111") + "175\tPreperation\n", "Preperation"),
        (lines("0000111") + "175\t0.7\n", "0.7"),
        (lines("0000111") + "175\n", "row 8"),
        (lines("0000111") + "-175\t1\n", "row 8"),
        (lines("0000111") + "175\t0.3\t0.7\n", "3 fields"),
        ("frame,phase,pred\n" + lines("00001111", "{frame},{phase},1\n"), "Both phase and pred"),
        ("time,phase\n0,1\n", '"frame"'),
        ("Frame\tPhase\n", "no frame"),
        ("", "no frame"),
        (lines("00001111").encode("utf-16"), "UTF-16"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(truth, guess, content, message):
    write(guess / "b.txt", content)
    error = refusal("compare", truth, guess)
    assert message in error
    assert "b.txt" in error


def test_relaxed_boundaries_need_ordered_phases(tmp_path):
    file = write(tmp_path / "a.txt", "0\tcut\n1\tsew\n")
    assert compare(file, file).value("recall", "sew") == 1
    assert "order of the phases" in refusal("compare", file, file, "--set", "boundaries=relaxed")
