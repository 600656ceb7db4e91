"""A solver that knows who is in which subgroup tries to work out what a private board withholds."""

import itertools

import numpy as np
import pytest
from harness import refusal, voxtally, write_benchmark, write_nifti
from hosted import SPLITS, ranking_of, read_json, write_probabilities, write_table
from scipy.optimize import Bounds, LinearConstraint, milp

LEAST = 11
METRICS = ["accuracy", "sensitivity", "specificity", "auc"]


class Study:
    """Cases are rows of a dictionary: by id, its label and its attributes."""

    def __init__(self, folder):
        self.folder, self.boards = folder, []

    def publish(self, cases, subgroups, **task):
        task |= {"id": "t", "kind": "classification", "classes": [{"name": "ill"}]}
        task |= {"metrics": METRICS, "subgroups": subgroups}
        write_benchmark(self.folder, task, splits=SPLITS[1:], statistics={"draws": 0})
        rows = [(case, *values.values()) for case, values in cases.items()]
        header = ["case_id", *next(iter(cases.values()))]
        write_table(self.folder / "private/test/t/reference.csv", header, rows)
        labels = {case: values["ill"] for case, values in cases.items()}
        write_probabilities(self.folder / "submissions/a/test/t.csv", labels, 0.2)
        voxtally("release", self.folder, len(self.boards) + 1)
        voxtally("leaderboard", self.folder)
        self.boards.append((cases, ranking_of(read_json(self.folder / "leaderboard.json"), "test")))
        return self.shown(-1)

    def shown(self, board, metric="accuracy"):
        (model,) = self.boards[board][1]["models"]
        scores = [score for score in model["scores"] if not score.get("suppressed")]
        return {score["subgroup"] for score in scores if score["metric"] == metric}

    def vector(self, board, group, label=None):
        """Over the cases of all boards: whether each is in the group on this one."""
        cases = self.boards[board][0]
        parts = [] if group == "all" else [part.split("=") for part in group.split(" & ")]
        return [
            case in cases
            and label in (None, cases[case]["ill"])
            and all(str(cases[case].get(column)) == value for column, value in parts)
            for case in sorted({case for each, _ in self.boards for case in each})
        ]

    def known(self, metric="accuracy", label=None):
        """A row for each sum that a reader has."""
        boards = range(len(self.boards))
        rows = [self.vector(b, group, label) for b in boards for group in self.shown(b, metric)]
        return np.array(rows, float)


def follows(known, vector):
    return np.linalg.matrix_rank(np.vstack([known, vector])) == np.linalg.matrix_rank(known)


def fewest_cases(known):
    """Of any combination of the rows that is not zero, by integer programming."""
    columns, cases = np.unique(known[:, known.any(axis=0)], axis=1, return_counts=True)
    rows, count = columns.shape
    used = [LinearConstraint(np.c_[sign * columns.T, -np.eye(count)], ub=0) for sign in (1, -1)]
    bounds = Bounds([-np.inf] * rows + [0] * count, [np.inf] * rows + [1] * count)
    totals = []
    # Any combination can be scaled so that its largest entry is 1.
    for column in columns.T:
        largest = LinearConstraint(np.r_[column, np.zeros(count)], 1, 1)
        cost = np.r_[np.zeros(rows), cases]
        found = milp(cost, constraints=[*used, largest], integrality=cost > 0, bounds=bounds)
        totals.append(round(found.fun))
    return min(totals)


def cohort(sizes, columns=("site",), positives=None):
    """`sizes` are by the tuple of values. Half of each cell is ill, unless `positives` says."""
    cases = {}
    for cell, size in sizes.items():
        ill = (positives or {}).get(cell, size // 2)
        for index in range(size):
            values = dict(zip(columns, cell, strict=True))
            cases[f"{''.join(cell)}{index}"] = {"ill": int(index < ill)} | values
    return cases


def by(*columns):
    return [{"column": column} for column in columns]


def test_the_solver_finds_what_two_attributes_give_away():
    site, scanner = [1] * 30 + [0] * 33, [1] * 33 + [0] * 30
    assert fewest_cases(np.array([[1] * 63, site], float)) == 30
    assert fewest_cases(np.array([[1] * 63, site, scanner], float)) == 3


@pytest.mark.parametrize("seed", range(12))
def test_no_combination_rests_on_few_patients(tmp_path, seed):
    rng = np.random.default_rng(seed)
    columns = ("site", "scanner", "sex")
    cells = list(itertools.product("abc", "xy", "FM"))
    sizes = {cell: int(rng.choice([0, 2, 5, 30, 60])) for cell in cells} | {cells[0]: 80}
    positives = {cell: rng.binomial(size, 0.4) for cell, size in sizes.items()}
    study = Study(tmp_path)
    crossings = [{"cross": ["site", "sex"]}, {"cross": ["scanner", "sex"]}]
    shown = study.publish(cohort(sizes, columns, positives), by(*columns) + crossings)
    assert len(shown) > 1

    for metric, label in [("accuracy", None), ("sensitivity", 1), ("specificity", 0)]:
        assert study.shown(0, metric) == shown
        assert fewest_cases(study.known(metric, label)) >= LEAST
    groups = [group for group in study.boards[0][1]["subgroups"] if group["parts"]]
    sized = [study.vector(0, g["id"]) for g in groups if g["patients"]] + [study.vector(0, "all")]
    assert fewest_cases(np.array(sized, float)) >= LEAST
    for group in groups:
        assert follows(study.known(), study.vector(0, group["id"])) == (group["id"] in shown)


def test_large_groups_are_all_shown(tmp_path):
    sizes = dict.fromkeys(itertools.product("abc", "FM"), 22)
    subgroups = [*by("site", "sex"), {"cross": ["site", "sex"]}]
    assert len(Study(tmp_path).publish(cohort(sizes, ("site", "sex")), subgroups)) == 1 + 3 + 2 + 6


def test_no_metric_of_a_group_with_few_positives_is_shown(tmp_path):
    study = Study(tmp_path)
    study.publish(cohort({"a": 80, "b": 60, "c": 50}, positives={"c": 3}), by("site"))
    for metric in METRICS:
        assert study.shown(0, metric) == {"all", "site=a"}


def test_a_rare_class_is_not_counted(tmp_path):
    study = Study(tmp_path)
    study.publish(cohort({"a": 60, "b": 60}, positives={"a": 3, "b": 0}), by("site"))
    (model,) = study.boards[0][1]["models"]
    assert {(s["n"], s["patients"]) for s in model["scores"] if "n" in s} == {(None, None)}
    assert '"n"' not in (tmp_path / "receipts/test/a.json").read_text()


def test_the_sites_that_are_left_out_in_turn_tell_no_more(tmp_path):
    sizes = {("a", "x"): 40, ("a", "y"): 4, ("b", "y"): 40}
    study = Study(tmp_path)
    study.publish(cohort(sizes, ("site", "scanner")), by("scanner"), site="site")
    ranking = study.boards[0][1]
    assert bool(ranking["without_site"]) != any(g["patients"] for g in ranking["subgroups"])


FIRST = {"a": 80, "b": 60, "c": 6}


@pytest.mark.parametrize(
    "second",
    [FIRST | {"c": 40}, FIRST | {"b": 100}, FIRST | {"b": 100, "c": 0}, FIRST | {"d": 60}],
)
def test_a_second_release_gives_no_cell_of_the_first_away(tmp_path, second):
    study = Study(tmp_path)
    assert study.publish(cohort(FIRST), by("site")) == {"all", "site=a"}
    assert "site=a" in study.publish(cohort(second), by("site"))
    assert not follows(study.known(), study.vector(0, "site=c"))


def test_a_new_attribute_is_set_against_the_old_ones(tmp_path):
    sizes = {("a", "x", "F"): 30, ("a", "x", "M"): 30, ("a", "y", "F"): 4}
    sizes |= {("b", "y", "F"): 30, ("b", "y", "M"): 30}
    cases, study = cohort(sizes, ("site", "scanner", "sex")), Study(tmp_path)
    study.publish(cases, by("site"))
    study.publish(cases, by("sex"))
    assert study.publish(cases, by("scanner", "sex")) == {"all", "sex=F", "sex=M"}
    assert fewest_cases(study.known()) >= LEAST


def test_a_corrected_label_does_not_lift_a_group_over_the_limit(tmp_path):
    study, sizes = Study(tmp_path), {"a": 80, "b": 60, "c": 50}
    for ill in (10, 11):
        shown = study.publish(cohort(sizes, positives={"c": ill}), by("site"))
        assert shown == {"all", "site=a"}


def test_a_release_that_drops_just_a_small_group_is_refused(tmp_path):
    Study(tmp_path).publish(cohort(FIRST), by("site"))
    reference = tmp_path / "private/test/t/reference.csv"
    reference.write_text("\n".join(reference.read_text().split()[:-6]))
    assert "exactly the subgroup site=c" in refusal("release", tmp_path, "2")


def test_groups_of_lesions_are_set_against_each_other(tmp_path):
    """All small lesions lie in the head, and so do three large ones."""
    task = {"id": "t", "kind": "detection", "metrics": ["lesion_sensitivity"]}
    task["options"] = {"diameter_bins_mm": [3]}
    write_benchmark(tmp_path, task, splits=SPLITS[1:], statistics={"draws": 0})
    reference, rows = tmp_path / "private/test/t/reference", []
    for case in range(40):
        voxels = np.zeros((12, 4, 4), np.uint8)
        voxels[: 2 if case < 20 else 9, :2, :2] = 1
        for folder in (reference, tmp_path / "submissions/a/test/t"):
            write_nifti(folder / f"c{case}.nii.gz", voxels)
        rows.append((f"c{case}", 0, 0, 0, "head" if case < 23 else "tail"))
    write_table(reference / "lesions.csv", ["case_id", "i", "j", "k", "location"], rows)
    voxtally("leaderboard", tmp_path)
    groups = ranking_of(read_json(tmp_path / "leaderboard.json"), "test")["subgroups"]
    assert {group["attribute"] for group in groups if group["patients"]} == {"lesion_diameter"}


@pytest.mark.parametrize(("moved", "shown"), [(False, {"all", "site=a"}), (True, {"all"})])
def test_a_release_with_no_record_of_its_subgroups(tmp_path, moved, shown):
    study, cases = Study(tmp_path), cohort(FIRST)
    study.publish(cases, by("site"))
    (tmp_path / "private/test/subgroups.json").unlink()
    cases["b0"]["site"] = "a" if moved else "b"
    assert study.publish(cases, by("site")) == shown
