"""The benchmark alone decides how its entries are read and ranked."""

import math

import pytest
from harness import compare, results, voxtally, write, write_benchmark
from hosted import ranking_of, read_json, write_table

CASES = range(12)


def board(folder, reference, entries, **task):
    """The tables are (header, row of a case). Returns the metric, and each entry's scores."""
    write_benchmark(folder, {"id": "t", "kind": "classification"} | task, statistics={"draws": 0})
    places = {f"submissions/{name}/t.csv": table for name, table in entries.items()}
    for place, (header, row) in (places | {"dev/t/reference.csv": reference}).items():
        write_table(folder / place, ["case_id", *header], [(f"c{i}", *row(i)) for i in CASES])
    voxtally("leaderboard", folder)
    ranking = ranking_of(read_json(folder / "leaderboard.json"), "dev")
    return ranking["metric"], {
        model["id"]: {s["metric"]: s["value"] for s in model["scores"] if s["class"] == "all"}
        for model in ranking["models"]
    }


@pytest.mark.parametrize("names", ["az", "za"])
def test_labels_and_probabilities_rank_by_what_both_have(tmp_path, names):
    labels = (["label"], lambda i: ["xy"[i % 2]])
    soft = (["prob_x", "prob_y"], lambda i: [0.9 - 0.2 * (i % 2), 0.1 + 0.2 * (i % 2)])
    metric, scores = board(tmp_path, labels, dict(zip(names, [labels, soft], strict=True)))
    assert metric == "f1"
    assert [(scores[name]["f1"], scores[name]["auc"]) for name in names] == [
        (1, None),
        (pytest.approx(1 / 3), 1),
    ]


def test_accuracy_has_one_definition(tmp_path):
    """The most probable finding is always the label, but half of the cases have a wrong one."""
    reference = (["label", "x", "y"], lambda i: ["xy"[i % 2], 1 - i % 2, i % 2])

    def findings(i):
        return [0.9, 0.6] if i % 2 == 0 else [0.1, 0.9]

    entries = {
        "bare": (["x", "y"], findings),
        "labelled": (["label", "x", "y"], lambda i: ["xy"[i % 2], *findings(i)]),
    }
    _, scores = board(tmp_path, reference, entries, metrics=["accuracy"])
    assert scores == {"bare": {"accuracy": 1}, "labelled": {"accuracy": 1}}


def test_a_column_of_metadata_cannot_be_answered_in_place_of_the_label(tmp_path):
    reference = (["label", "female"], lambda i: ["xy"[i % 2], int(i < 6)])
    entries = {"honest": (["label"], lambda i: ["x"]), "sly": (["female"], lambda i: [int(i < 6)])}
    assert list(board(tmp_path, reference, entries)[1]) == ["honest"]


def test_an_invented_class_is_no_better_than_a_wrong_one(tmp_path):
    def doubting(answer):
        return ["label"], lambda i: [answer if i in (0, 2) else "xy"[i % 2]]

    entries = {"wrong": doubting("y"), "invented": doubting("z")}
    _, scores = board(tmp_path, doubting("x"), entries, metrics=["specificity", "f1"])
    assert scores["invented"] == scores["wrong"]


@pytest.mark.parametrize("scale", [0.985, 1, 1.0001, 1.0199])
def test_probabilities_are_scaled_to_sum_to_one(tmp_path, scale):
    reference = write_table(tmp_path / "r.csv", ["case_id", "label"], [("a", "x"), ("b", "y")])
    rows = [("a", 0.7 * scale, 0.3 * scale), ("b", 0.3 * scale, 0.7 * scale)]
    found = compare(reference, write_table(tmp_path / "p.csv", ["id", "prob_x", "prob_y"], rows))
    values = [found.value(metric) for metric in ("log_loss", "brier", "ece")]
    assert values == pytest.approx([-math.log(0.7), 0.09, 0.3], abs=1e-9)


@pytest.mark.parametrize(("phases", "invented"), [("abc", "z"), ("012", "5"), ("012", "9")])
def test_an_invented_phase_is_no_better_than_any_wrong_guess(tmp_path, phases, invented):
    truth = phases[0] * 10 + phases[1] * 6 + phases[2] * 4

    def video(folder, doubt):
        frames = truth[:5] + doubt * 5 + truth[10:]
        return write(folder / "v.txt", "".join(f"{i}\t{phase}\n" for i, phase in enumerate(frames)))

    reference = video(tmp_path / "r", phases[0])
    *guesses, found = (compare(reference, video(tmp_path / "p", d)) for d in phases[1:] + invented)
    assert found.value("f1") == pytest.approx((10 / 15 + 12 / 17 + 8 / 13) / 3)
    for metric in ("f1", "precision", "jaccard", "accuracy", "edit", "f1_at_50"):
        assert found.value(metric) <= min(guess.value(metric) for guess in guesses)


def test_in_a_benchmark_a_declared_phase_that_never_occurs_is_invented(tmp_path):
    classes = [{"name": name} for name in "abz"]
    write_benchmark(tmp_path, {"id": "t", "kind": "phase", "classes": classes})
    write(tmp_path / "dev/t/reference/v.txt", "0\ta\n1\ta\n2\tb\n3\tb\n")
    sent = write(tmp_path / "sent/v.txt", "0\ta\n1\tz\n2\tb\n3\tb\n")
    assert results("score", tmp_path, sent.parent).value("f1") == pytest.approx((2 / 3 + 4 / 5) / 2)
