"""Tables as tools write them. Each gives the values of scikit-learn or of a worked example, or a
refusal whose every choice scores."""

import re
import shlex

import numpy as np
import pytest
from harness import compare, refusal, results, write, write_benchmark
from PIL import Image
from sklearn import metrics

RANDOM = np.random.default_rng(17)
CASES = 40
IDS = [f"c{index:02}" for index in range(CASES)]
ILL = RANDOM.integers(0, 2, CASES)
RISK = (0.25 * ILL + 0.75 * RANDOM.random(CASES)).round(4)
CALL = (RISK >= 0.5).astype(int)
GRADE = RANDOM.integers(0, 3, CASES)
ONE_HOT = np.eye(3, dtype=int)[GRADE]
LOGITS = (ONE_HOT + RANDOM.normal(size=(CASES, 3))).round(4)
SOFTMAX = np.exp(LOGITS) / np.exp(LOGITS).sum(axis=1, keepdims=True)
GUESS = SOFTMAX.argmax(axis=1)
NAMES = np.array(["mel", "nv", "bcc"])
AUC = metrics.roc_auc_score(ILL, RISK)
ACCURACY = metrics.accuracy_score(GRADE, GUESS)


def each(pattern, values, names=range(3)):
    return {pattern.format(name): values[:, index] for index, name in enumerate(names)}


def save(path, columns):
    rows = zip(*columns.values(), strict=True)
    return write(path, "".join(",".join(map(str, row)) + "\n" for row in [columns, *rows]))


@pytest.fixture
def tables(tmp_path):
    return lambda truth, predicted: (
        save(tmp_path / "ref.csv", {"id": IDS} | truth),
        save(tmp_path / "pred.csv", {"id": IDS} | predicted),
    )


def readings(*arguments):
    """The results of each choice that the refusal offers, pasted as it is printed."""
    offered = re.findall(r"^  If .*, add: (.*)$", refusal("compare", *arguments), re.MULTILINE)
    return {
        flags.replace("--set ", "").replace("'", ""): compare(*arguments, *shlex.split(flags))
        for flags in offered
    }


def values(found, metric):
    return {choice: result.value(metric) for choice, result in found.items()}


@pytest.mark.parametrize("truth", ["label", "target", "cancer"])
@pytest.mark.parametrize("answer", ["label", "pred", "probability", "prob_1", "my model"])
def test_one_probability_against_bits_is_a_finding_under_any_names(tables, truth, answer):
    found = compare(*tables({truth: ILL}, {answer: RISK}))
    assert [found.value(name) for name in ("auc", "sensitivity", "specificity", "f1")] == (
        pytest.approx(
            [
                AUC,
                metrics.recall_score(ILL, CALL),
                metrics.recall_score(ILL, CALL, pos_label=0),
                metrics.f1_score(ILL, CALL),
            ]
        )
    )


@pytest.mark.parametrize("truth", ["label", "target"])
def test_a_softmax_of_two_classes_keeps_its_macro_average(tables, truth):
    files = tables({truth: ILL}, {"prob_0": 1 - RISK, "prob_1": RISK})
    assert compare(*files).value("f1") == pytest.approx(
        metrics.f1_score(ILL, CALL, average="macro")
    )
    tuned = compare(*files, "--set", "threshold=0.3")
    assert tuned.value("f1") == pytest.approx(metrics.f1_score(ILL, RISK >= 0.3))


def test_a_label_beside_one_probability_makes_the_call(tables):
    found = compare(*tables({"label": ILL}, {"label": (RISK > 0.3) * 1, "probability": RISK}))
    assert found.value("auc") == pytest.approx(AUC)
    assert found.value("f1") == pytest.approx(metrics.f1_score(ILL, RISK > 0.3))


def test_one_probability_is_found_among_metadata(tables):
    found = compare(*tables({"label": ILL}, {"site": NAMES[GRADE], "cancer_probability": RISK}))
    assert found.value("auc") == pytest.approx(AUC)


def test_one_probability_of_named_classes_needs_its_class(tables):
    words = np.array(["benign", "malignant"])[ILL]
    found = values(readings(*tables({"label": words}, {"score": RISK})), "auc")
    assert sorted(found.values()) == pytest.approx([1 - AUC, AUC])
    named = compare(*tables({"label": words}, {"prob_malignant": RISK}))
    assert named.value("sensitivity") == pytest.approx(metrics.recall_score(ILL, CALL))


@pytest.mark.parametrize("truth", ["label", "target"])
@pytest.mark.parametrize(
    "answer",
    [{"pred": RISK}, {"probability": RISK}, {"y_hat": CALL}, {"resnet": RISK}, {"vit": CALL}],
    ids=lambda answer: next(iter(answer)),
)
def test_bits_that_repeat_the_reference_are_not_taken_for_the_answer(tables, truth, answer):
    found = values(readings(*tables({truth: ILL}, {truth: ILL} | answer)), "accuracy")
    assert found == {
        f"prediction_column={truth}": 1,
        f"prediction_column={next(iter(answer))}": pytest.approx(np.mean(CALL == ILL)),
    }


@pytest.mark.parametrize(
    ("answer", "choice"),
    [
        ({"pred_class": GUESS}, "pred_class"),
        ({"PredictedLabel": GUESS} | each("prob_{}", SOFTMAX), "PredictedLabel"),
        ({"fused": GUESS}, "fused"),
        (each("prob_{}", SOFTMAX), "prob_*"),
        (each("p{}", SOFTMAX), "p*"),
        (each("head_{}", SOFTMAX), "head_*"),
    ],
)
def test_labels_that_repeat_the_reference_are_not_taken_for_the_answer(tables, answer, choice):
    found = values(readings(*tables({"label": GRADE}, {"label": GRADE} | answer)), "accuracy")
    assert found["prediction_column=label"] == 1
    assert found[f"prediction_column={choice}"] == pytest.approx(ACCURACY)


@pytest.mark.parametrize("pattern", ["{}_pred", "score_{}", "{}_densenet"])
def test_findings_that_repeat_the_reference_are_not_taken_for_the_answer(tables, pattern):
    truth = {"cyst": ILL, "stone": ONE_HOT[:, 0]}
    scores = {pattern.format("cyst"): RISK, pattern.format("stone"): SOFTMAX[:, 0]}
    found = readings(*tables(truth, truth | scores))
    assert found[f"prediction_column={pattern.format('*')}"].value("auc", "cyst") == (
        pytest.approx(AUC)
    )


def test_a_table_of_results_may_be_its_own_reference(tables):
    columns = {"target": ILL, "pred": RISK}
    found = readings(*tables(columns, columns))
    assert found["prediction_column=pred"].value("auc") == pytest.approx(AUC)


def test_copied_metadata_is_not_a_perfect_finding(tables):
    sex = ONE_HOT[:, 0]
    found = compare(*tables({"label": GRADE, "sex": sex}, {"label": GUESS, "sex": sex}))
    assert found.value("accuracy") == pytest.approx(ACCURACY)
    assert readings(*tables({"cyst": ILL, "sex": sex}, {"cyst": RISK, "sex": sex}))


@pytest.mark.parametrize(
    ("truth", "predicted"),
    [
        ({"label": GRADE}, {"label": GRADE}),
        ({"label": GRADE, "fold": GUESS}, {"label": GRADE, "fold": GUESS}),
        ({"label": GRADE}, {"label": GRADE, "pred": GRADE, "model": ["vit"] * CASES}),
        ({"label": GRADE}, {"label": GRADE, "confidence": RISK}),
        ({"label": GRADE}, {"label": GRADE} | each("prob_{}", 0.1 + 0.7 * ONE_HOT)),
        ({"target": ILL}, {"target": ILL}),
        ({"target": ILL}, {"y_true": ILL, "y_pred": ILL}),
        (each("{}", ONE_HOT, NAMES), each("{}", ONE_HOT, NAMES)),
    ],
)
def test_a_perfect_prediction_is_plain(tables, truth, predicted):
    assert compare(*tables(truth, predicted)).value("accuracy") == 1


def test_a_confidence_in_the_label_is_not_a_probability_of_one(tables):
    files = tables({"label": ILL}, {"label": CALL, "probability": np.maximum(RISK, 1 - RISK)})
    found = readings(*files)["prediction_column=label"]
    assert found.value("accuracy") == pytest.approx(np.mean(CALL == ILL))


@pytest.mark.parametrize(
    "predicted",
    [each("{}", SOFTMAX, NAMES), each("{}_prob", SOFTMAX, NAMES), {"prediction": NAMES[GUESS]}],
)
def test_one_hot_references_are_exclusive(tables, predicted):
    found = compare(*tables(each("{}", ONE_HOT, NAMES), predicted))
    assert found.value("accuracy") == pytest.approx(ACCURACY)
    assert found.value("f1") == pytest.approx(metrics.f1_score(GRADE, GUESS, average="macro"))


def test_one_hot_references_need_every_class(tables):
    files = tables(each("{}", ONE_HOT, NAMES), each("{}", SOFTMAX, NAMES[:2]))
    assert "no column bcc" in refusal("compare", *files)


def test_one_hot_references_against_sigmoids_stay_findings(tables):
    sigmoid = 1 / (1 + np.exp(-LOGITS))
    found = compare(*tables(each("{}", ONE_HOT, NAMES), each("{}", sigmoid, NAMES)))
    expected = metrics.f1_score(ONE_HOT, sigmoid >= 0.5, average="macro")
    assert found.value("f1") == pytest.approx(expected)


def test_labels_are_one_class_however_they_are_typed(tables):
    spellings = np.array(
        [["No finding", "no  finding", "NO_FINDING"], ["ER+"] * 3, ["er-", "ER-", "Er-"]]
    )
    found = compare(*tables({"label": spellings[GRADE, GUESS]}, {"label": spellings[GUESS, ILL]}))
    assert found.value("f1") == pytest.approx(metrics.f1_score(GRADE, GUESS, average="macro"))


@pytest.mark.parametrize("mark", ["NA", "n/a", "NaN", "None", "#N/A"])
def test_a_missing_label_is_no_class(tables, mark):
    found = readings(*tables({"label": [mark] * 4 + [*GRADE[4:]]}, {"label": GUESS}))
    right = GRADE[4:] == GUESS[4:]
    assert values(found, "accuracy") == pytest.approx(
        {"blank_labels=ignore": right.mean(), "blank_labels=class": right.sum() / CASES}
    )
    files = tables({"label": GRADE}, {"label": [mark] * 4 + [*GUESS[4:]]})
    assert mark in refusal("compare", *files)
    worst = compare(*files, "--missing", "worst")
    assert worst.value("accuracy") == pytest.approx(right.sum() / CASES)


def test_none_among_names_is_a_class(tables):
    names = np.array(["None", "Mild", "Severe"])
    found = compare(*tables({"label": names[GRADE]}, {"label": names[GUESS]}))
    assert found.value("accuracy") == pytest.approx(ACCURACY)


def test_labels_counted_from_one(tables):
    found = readings(*tables({"label": GRADE}, {"label": GUESS + 1}))
    assert values(found, "accuracy") == pytest.approx(
        {
            "predicted_labels=one_higher": ACCURACY,
            "predicted_labels=as_given": np.mean(GUESS + 1 == GRADE),
        }
    )


def test_blanks_uncertain_labels_and_a_subset_of_findings(tables):
    edema = np.array(["", "", "", "-1.0", "-1.0", "-1.0", "-1.0", *(f"{y}.0" for y in ILL[7:])])
    truth = {"Sex": NAMES[GRADE], "Edema": edema, "Fracture": [""] * CASES, "Mass": ONE_HOT[:, 0]}
    files = tables(truth, {"Edema": RISK, "Mass": SOFTMAX[:, 0]})
    found = readings(*files)
    assert len(found) == 6
    meaning = {"zeros": 0, "ones": 1, "ignore": np.nan}
    for choice, result in found.items():
        blank, uncertain = (meaning[setting.split("=")[1]] for setting in choice.split())
        labels = np.array([blank] * 3 + [uncertain] * 4 + [*ILL[7:]])
        known = ~np.isnan(labels)
        auc = metrics.roc_auc_score(labels[known], RISK[known])
        mass = metrics.roc_auc_score(ONE_HOT[:, 0], SOFTMAX[:, 0])
        assert result.value("auc") == pytest.approx((auc + mass) / 2)
        assert result.value("brier", "Edema") == pytest.approx(np.mean((labels - RISK)[known] ** 2))
    assert "1 of the reference's 3" in compare(*tables(truth, {"Mass": RISK})).stderr


def test_a_misspelt_finding_is_not_left_out_unasked(tables):
    files = tables({"cyst": ILL, "stone": CALL}, {"cyst": RISK, "stoen": RISK})
    assert readings(*files)["prediction_column=*"].value("auc") == pytest.approx(AUC)


def test_a_benchmark_takes_no_subset_and_no_other_form(tables, tmp_path):
    _, predicted = tables({"cyst": ILL, "stone": CALL}, {"cyst": RISK})
    task = {"id": "t", "kind": "classification", "data": {"dev": {"reference": "ref.csv"}}}
    assert "no column stone" in refusal("score", write_benchmark(tmp_path, task), predicted)
    tables({"label": ILL}, {"probability": RISK})
    found = results("score", tmp_path, predicted, "--bootstrap", 0)
    assert found.value("f1") == pytest.approx(metrics.f1_score(ILL, CALL, average="macro"))


@pytest.mark.parametrize("truth", ["label", "cyst"])
def test_scores_outside_the_unit_range_give_ranked_metrics(tables, truth):
    logit = np.log(RISK / (1 - RISK))
    files = tables({truth: ILL}, {truth: logit})
    found = compare(*files)
    assert {row["metric"]: float(row["value"]) for row in found.summary} == pytest.approx(
        {"auc": AUC, "ap": metrics.average_precision_score(ILL, RISK)}
    )
    assert values(readings(*files, "--metrics", "brier"), "brier") == pytest.approx(
        {"scores=sigmoid": metrics.brier_score_loss(ILL, RISK)}
    )


@pytest.mark.parametrize("policy", ["error", "worst"])
def test_logits_of_exclusive_classes_have_two_orders(tables, policy):
    found = readings(*tables({"label": GRADE}, each("logit_{}", LOGITS)), "--missing", policy)
    assert values(found, "auc") == pytest.approx(
        {
            "scores=softmax": metrics.roc_auc_score(ONE_HOT, SOFTMAX),
            "scores=ranks": metrics.roc_auc_score(ONE_HOT, LOGITS),
        }
    )


@pytest.mark.parametrize(
    ("truth", "predicted", "right"),
    [
        ({"label": GRADE}, {"label": GUESS}, GRADE == GUESS),
        ({"label": GRADE}, each("prob_{}", SOFTMAX), GRADE == GUESS),
        ({"label": GRADE, "sex": ILL}, each("prob_{}", SOFTMAX), GRADE == GUESS),
        (each("{}", ONE_HOT, NAMES), each("{}", SOFTMAX, NAMES), GRADE == GUESS),
        ({"label": ILL}, {"prob": RISK}, ILL == CALL),
    ],
)
def test_a_missing_row_is_wrong_in_every_form(tables, truth, predicted, right):
    files = tables(truth, predicted)
    write(files[1], "".join(files[1].read_text().splitlines(keepends=True)[:-5]))
    found = compare(*files, "--missing", "worst")
    assert found.value("accuracy") == pytest.approx(right[:-5].sum() / CASES)


@pytest.mark.parametrize(
    "text",
    ["a,0.2,0.8\nb,0.6,0.4\n", "c1,0,1\nc2,1,0\n", "a,cat\nb,dog\nc,cat\n", "a,1 4\nb,2 2\n"],
)
def test_a_table_with_no_header_is_refused(tmp_path, text):
    table = write(tmp_path / "t.csv", text)
    assert "table-no-header" in refusal("compare", table, table)


def test_a_detection_table_ranks_scans_by_any_score(tables):
    files = tables(
        {"number of liver lesion instances": ILL}, {"liver tumor maximum probability": 100 * RISK}
    )
    assert compare(*files).value("auc") == pytest.approx(AUC)


def test_missing_scans_make_up_no_metric_of_their_own(tables):
    files = tables(
        {"number of liver lesion instances": ILL}, {"liver tumor volume predicted": CALL}
    )
    write(files[1], "".join(files[1].read_text().splitlines(keepends=True)[:-9]))
    found = compare(*files, "--missing", "worst")
    assert "auc" not in {row["metric"] for row in found.summary}
    assert found.value("sensitivity") == pytest.approx((ILL & CALL)[:-9].sum() / ILL.sum())


def disc(shape, row, column, radius=6):
    rows, columns = np.indices(shape)
    return (rows - row) ** 2 + (columns - column) ** 2 <= radius**2


def rle(mask, order="F"):
    edges = np.flatnonzero(np.diff(mask.flatten(order), prepend=0, append=0)).reshape(-1, 2)
    return " ".join(f"{begin + 1} {end - begin}" for begin, end in edges)


OBLONG = (30, 44)
TRUE_MASK, FOUND_MASK = disc(OBLONG, 12, 14), disc(OBLONG, 12, 18)
DICE = 2 * (TRUE_MASK & FOUND_MASK).sum() / (TRUE_MASK.sum() + FOUND_MASK.sum())


@pytest.fixture
def masks(tmp_path):
    return lambda truth, predicted: (
        save(tmp_path / "ref.csv", truth),
        save(tmp_path / "pred.csv", predicted),
        *("--shape", "30x44", "--surface", "voxel"),
    )


@pytest.mark.parametrize("orders", ["FF", "CC", "FC", "CF"])
def test_oblong_masks_show_their_order(masks, orders):
    sides = zip((TRUE_MASK, FOUND_MASK), orders, strict=True)
    found = compare(*masks(*({"id": ["a"], "rle": [rle(*side)]} for side in sides)))
    assert (found.value("dice"), found.value("hd")) == pytest.approx((DICE, 4))


def test_an_order_that_the_masks_do_not_show_is_asked_for_where_it_counts(masks):
    files = masks({"id": ["a"], "rle": ["1 20"]}, {"id": ["a"], "rle": ["121 20"]})
    # Four columns on; or two rows down and from column 32, so wrapping into a third.
    assert values(readings(*files), "hd") == pytest.approx(
        {"rle_order=column": 4, "rle_order=row": np.hypot(2, 24)}
    )
    assert compare(*files, "--metrics", "dice").value("dice") == 0


def test_square_masks_along_rows_against_pictures(tmp_path):
    mask = disc((32, 32), 8, 22)
    (tmp_path / "ref").mkdir()
    Image.fromarray(mask.astype(np.uint8)).save(tmp_path / "ref/a.png")
    found = readings(
        tmp_path / "ref", save(tmp_path / "p.csv", {"id": ["a"], "rle": [rle(mask, "C")]})
    )
    assert values(found, "dice") == {"rle_order=column": 0, "rle_order=row": 1}


@pytest.mark.parametrize("answer", ["predicted", "unet"])
def test_true_masks_beside_the_predicted(masks, answer):
    truth = {"id": ["a"], "segmentation": [rle(TRUE_MASK)]}
    found = readings(*masks(truth, truth | {answer: [rle(FOUND_MASK)]}))
    assert values(found, "dice") == pytest.approx(
        {f"prediction_column={answer}": DICE, "prediction_column=segmentation": 1}
    )


@pytest.mark.parametrize(
    ("heading", "classes"),
    [("ImageId_ClassId", ["1", "2"]), ("Image_Label", ["bowel", "large_bowel"])],
)
def test_ids_joined_with_their_classes(masks, heading, classes):
    truth = {"id": ["x_1.jpg"] * 2, "class": classes, "rle": [rle(TRUE_MASK)] * 2}
    joined = {"rle": [rle(FOUND_MASK), "NA"], heading: [f"x_1.jpg_{name}" for name in classes]}
    found = compare(*masks(truth, joined))
    assert [found.value("dice", name) for name in classes] == pytest.approx([DICE, 0])
    assert compare(*masks(joined, joined)).value("dice", classes[0]) == 1


def test_a_column_that_describes_the_image_is_no_class(masks):
    truth = {"id": "abc", "organ": ["lung", "lung", "kidney"], "rle": [rle(TRUE_MASK)] * 3}
    predicted = {"id": "abc", "rle": [rle(TRUE_MASK), rle(TRUE_MASK), rle(FOUND_MASK)]}
    assert compare(*masks(truth, predicted)).value("dice") == pytest.approx((2 + DICE) / 3)


def test_rows_of_one_image_that_differ_in_another_column(masks):
    truth = {"id": "aa", "tissue": "xy", "rle": ["0 4", "8 4"]}
    files = masks(truth, truth | {"tissue": "yx"})
    found = readings(*files, "--set", "rle=relative", "--metrics", "dice")
    assert values(found, "dice") == {"class_column=tissue": 0, "class_column=none": 1}


def test_coco_digits_with_a_leading_zero(tmp_path):
    truth = write(tmp_path / "r.csv", 'id,category_id,counts\na,7,"[0,7]"\n')
    predicted = write(tmp_path / "p.csv", "id,category_id,counts\na,07,07\n")
    assert compare(truth, predicted, "--shape", "1x7", "--set", "rle=coco").value("dice") == 1


PHASES = np.repeat([0, 1, 2], [100, 150, 101])
LATE = np.repeat([0, 1, 2], [150, 100, 101])


@pytest.fixture
def frames(tmp_path):
    return lambda predicted: (
        save(tmp_path / "ref.csv", {"frame": range(len(PHASES)), "phase": PHASES}),
        save(tmp_path / "pred.csv", predicted),
    )


@pytest.mark.parametrize("policy", ["error", "worst"])
@pytest.mark.parametrize("answer", ["pred_phase", "tcn"])
def test_true_phases_beside_the_predicted(frames, answer, policy):
    files = frames({"frame": range(351), "phase": PHASES, answer: LATE})
    assert values(readings(*files, "--missing", policy), "accuracy") == pytest.approx(
        {f"prediction_column={answer}": 301 / 351, "prediction_column=phase": 1}
    )


@pytest.mark.parametrize(
    ("numbers", "flags"),
    [(range(15), ()), (range(1, 16), ("--set", "frame_step=25")), (range(0, 351, 25), ())],
)
def test_a_frame_a_second(frames, numbers, flags):
    (found,) = readings(*frames({"frame": numbers, "phase": LATE[::25]}), *flags).values()
    assert found.value("accuracy") == pytest.approx(13 / 15)


def test_phases_counted_from_one(frames):
    found = readings(*frames({"frame": range(351), "phase": LATE + 1}))
    assert values(found, "accuracy") == pytest.approx(
        {"predicted_labels=one_higher": 301 / 351, "predicted_labels=as_given": 50 / 351}
    )


def test_copied_metadata_is_not_scored_in_place_of_a_label(tables):
    pair = tables({"sex": ILL, "grade": GRADE}, {"sex": ILL, "grade": GUESS})
    found = readings(*pair)
    assert list(found) == ["label_column=grade", "prediction_column=*"]
    assert found["label_column=grade"].value("accuracy") == pytest.approx(ACCURACY)


def test_a_fold_beside_the_target_is_no_finding(tables):
    fold = np.arange(CASES) % 2
    pair = tables({"target": ILL, "fold": fold}, {"fold": fold, "target": CALL})
    assert compare(*pair).value("auc") == pytest.approx(metrics.roc_auc_score(ILL, CALL))


def test_a_copied_label_beside_an_answer_called_class(tables):
    pair = tables({"label": GRADE}, {"label": GRADE, "class": GUESS})
    assert readings(*pair)["prediction_column=class"].value("accuracy") == pytest.approx(ACCURACY)


def test_a_copied_label_beside_a_rating(tables):
    rating = np.ceil(RISK * 5).astype(int)
    found = readings(*tables({"label": ILL}, {"label": ILL, "pirads": rating}))
    expected = metrics.roc_auc_score(ILL, rating)
    assert found["prediction_column=pirads"].value("auc") == pytest.approx(expected)


@pytest.mark.parametrize("name", ["prob_negative", "p_normal"])
def test_a_probability_that_is_named_for_the_negative_class(tables, name):
    assert "name the column prob_0" in refusal("compare", *tables({"label": ILL}, {name: 1 - RISK}))
    assert compare(*tables({"label": ILL}, {"prob_0": 1 - RISK})).value("auc") == pytest.approx(AUC)


def test_a_hyphen_between_words_is_a_space(tables):
    truth, guess = np.array(["non-covid", "covid"])[ILL], np.array(["non_covid", "covid"])[CALL]
    found = compare(*tables({"label": truth}, {"label": guess}))
    assert found.value("accuracy") == pytest.approx(metrics.accuracy_score(ILL, CALL))
