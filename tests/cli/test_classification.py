"""Classification through `compare` and `score`. Expected values are worked out by hand."""

import math

import pytest
from harness import compare, refusal, results, write, write_benchmark

FINDINGS = "case_id,site,primary,x,y\nc1,s1,x,1,1\nc2,s1,y,0,1\nc3,s2,x,1,0\nc4,s2,,0,0\n"
FINDING_SCORES = "case_id,prob_y,x\nc4,0.1,0.6\nc3,0.7,0.5\nc2,0.9,0.2\nc1,0.8,0.8\n"
LABELS = "image_id,label\na,0\nb,1\nc,2\nd,2\n"
LABEL_SCORES = "image_id,prob_0,prob_1,prob_2\na,.5,.25,.25\nb,.5,.5,0\nc,0,0,1\nd,.25,.25,.5\n"


@pytest.fixture
def tables(tmp_path):
    return lambda truth, predicted: (
        write(tmp_path / "ref.csv", truth),
        write(tmp_path / "pred.csv", predicted),
    )


def score(files, **task):
    task = {"id": "t", "kind": "classification", "data": {"dev": {"reference": "ref.csv"}}} | task
    return results("score", write_benchmark(files[0].parent, task), files[1], "--bootstrap", 0)


def test_findings_join_by_name(tables):
    found = compare(*tables(FINDINGS, FINDING_SCORES))
    assert (found.value("auc", "x"), found.value("auc", "y"), found.value("auc")) == (
        0.75,
        1,
        0.875,
    )
    assert found.value("ap", "x") == pytest.approx((1 + 2 / 3) / 2)
    assert found.value("brier", "x") == pytest.approx((0.04 + 0.04 + 0.25 + 0.36) / 4)
    assert found.value("log_loss", "x") == pytest.approx(-math.log(0.8 * 0.8 * 0.5 * 0.4) / 4)
    assert (found.value("sensitivity", "x"), found.value("specificity", "x")) == (1, 0.5)
    assert (found.value("f1"), found.value("micro_f1"), found.value("accuracy")) == (0.8, 0.8, 0.5)
    # The tie in c1 goes to the first listed finding, and c4 has no primary one.
    assert (found.value("top1"), found.row("top1")["n"]) == (pytest.approx(2 / 3), "3")


def test_each_finding_has_its_threshold(tables):
    classes = [{"name": "x", "threshold": 0.7}, {"name": "y", "threshold": 0.75}]
    found = score(tables(FINDINGS, FINDING_SCORES), classes=classes)
    assert (found.value("balanced_accuracy", "x"), found.value("f1", "y")) == (0.75, 1)


def test_exclusive_classes(tables):
    found = compare(*tables(LABELS, LABEL_SCORES))
    assert found.value("accuracy") == found.value("top1") == 0.75
    assert found.value("f1") == pytest.approx((2 / 3 + 0 + 1) / 3)
    assert found.value("balanced_accuracy") == pytest.approx(2 / 3)
    assert found.value("log_loss") == pytest.approx(3 * math.log(2) / 4)
    assert found.value("brier") == (0.375 + 0.5 + 0 + 0.375) / 4
    assert found.value("ece") == (2 - 1.5) / 4
    run = found.report["tasks"][0]["runs"][0]
    assert run["confusion"] == [[1, 0, 0], [1, 0, 0], [0, 0, 2]]
    assert {curve["type"] for curve in run["curves"]} == {"roc", "precision_recall", "reliability"}


def test_labels_alone_give_no_auc(tables):
    found = compare(*tables("id,label\na,cat\nb,dog\n", "id,Label\nb,CAT\na,cat\n"))
    assert found.value("accuracy") == 0.5
    assert "auc" not in {row["metric"] for row in found.summary}


@pytest.mark.parametrize("column", ["prob_1", "probability", "label"])
def test_one_probability_settles_two_classes(tables, column):
    found = compare(*tables("id,label\na,0\nb,1\nc,1\n", f"id,{column}\na,0.4\nb,0.9\nc,0.2\n"))
    assert (found.value("auc"), found.value("accuracy")) == (0.5, pytest.approx(2 / 3))
    assert found.value("brier") == pytest.approx((0.16 + 0.01 + 0.64) / 3)


def test_a_finding_with_no_positive_is_undefined(tables):
    found = compare(*tables("id,x,y\na,0,0\nb,0,1\n", "id,x,y\na,0.1,0.2\nb,0.2,0.3\n"))
    assert (found.value("auc", "x"), found.value("auc")) == (None, 1)


def test_clipped_probabilities_are_counted(tables):
    found = compare(*tables("id,x\na,1\nb,0\n", "id,x\na,0.5\nb,1\n"))
    assert found.value("log_loss") == pytest.approx(-math.log(0.5 * 1e-15) / 2)
    assert found.report["tasks"][0]["runs"][0]["tallies"] == {"clipped_probability": 1}


FRAMES = "image_id,label,sequence_id\nf1,1,p\nf2,1,p\nf3,1,p\nf4,0,q\n"
FRAME_SCORES = "image_id,label,prob_0,prob_1\nf1,0,.6,.4\nf2,0,.6,.4\nf3,1,0,1\nf4,1,.5,.5\n"


def test_frames_are_pooled_by_probability_and_ties_go_to_the_lowest_class(tables):
    found = compare(*tables(FRAMES, FRAME_SCORES))
    assert (found.value("accuracy"), found.row("accuracy")["n"]) == (1, "2")


def test_a_sequence_lacks_frames_only_where_that_is_allowed(tables):
    files = tables(FRAMES, FRAME_SCORES.replace("f3,1,0,1\n", ""))
    assert "1 frame" in refusal("compare", *files)
    assert compare(*files, "--set", "partial_sequences=true").value("accuracy") == 0.5


def test_a_missing_or_unreadable_row_takes_the_worst_score(tables):
    damaged = LABEL_SCORES.replace("c,0,0,1\n", "").replace("d,.25", "d,oops")
    classes = [{"name": name} for name in ("normal", "benign", "malignant")]
    found = score(tables(LABELS, damaged), classes=classes, missing="worst")
    assert (found.value("accuracy"), found.row("accuracy")["n"]) == (0.25, "4")
    # Both positives rank below every negative, even one that was given 0.
    assert found.value("auc", "malignant") == 0


@pytest.mark.parametrize(
    ("truth", "predicted", "words"),
    [
        ("id,x\na,1\nb,0\n", "id,x\na,0.5\nb,-1\n", ["logits", "case b"]),
        ("id,x\na,1\nb,0\n", "id,x\na,85\nb,0\n", ["percentages"]),
        ("id,x\na,1\nb,0\n", "id,x\na,\nb,NaN\n", ["case a", "case b"]),
        ("id,x\na,1\nb,0\n", "id,x\na,.1\na,.2\nb,0\n", ["duplicate"]),
        ("id,x,y\na,1,0\n", "id,x,z\na,.1,.2\n", ["no column y"]),
        ("id,x,y\na,1,0\nb,0,2\n", "id,x,y\na,.1,.5\nb,.1,.5\n", ["ref.csv", "case b"]),
        ("id,x\na,1\n", "id,x,prob_x\na,.1,.2\n", ["Both x and prob_x"]),
        ("id,x\n007,1\n010,0\n", "id,x\n7,.1\n10,.2\n", ["leading zeros"]),
        ("id,label\na,0\nb,1\n", "id,prob_0,prob_1\na,.2,.3\nb,0,1\n", ["sum to 0.5"]),
        ("id,label\na,cat\nb,dog\n", "id,label\na,0\nb,1\n", ["No reference case has"]),
        ("id,label\na,1\n", "id,label,prediction\na,1,0\n", ["Both label and prediction"]),
        ("id,x\n1,1\n", "id,x\n1.0,.1\n", ["saved as numbers"]),
        (
            "id,x,y\nz,1,\n" + "".join(f"{n},0,1\n" for n in range(30)),
            "id,x,y\nz,1,.5\n",
            ["y of case z"],
        ),
        ("id,x\na,1\n", "id,x\n", ["no rows"]),
    ],
)
def test_bad_tables_are_refused_with_their_cause(tables, truth, predicted, words):
    messages = refusal("compare", *tables(truth, predicted))
    assert [word for word in words if word not in messages] == []


@pytest.mark.parametrize(("header", "hinted"), [("id,y,x", True), ("id,x,y", False)])
def test_swapped_columns_get_a_hint(tables, header, hinted):
    cases = [(index, index % 2, index % 3 == 0) for index in range(60)]
    truth = "id,x,y\n" + "".join(f"c{i},{x},{y}\n" for i, x, y in cases)
    predicted = "".join(f"\nc{i},{0.2 + 0.6 * x},{0.1 + 0.5 * y}" for i, x, y in cases)
    assert ("swapped" in compare(*tables(truth, header + predicted)).stderr) == hinted
