"""`check`, receipts and `verify`: the participant's commands."""

import hashlib
import json
import shutil

import numpy as np
import pytest
from harness import refusal, results, voxtally, write, write_benchmark, write_nifti
from hosted import (
    ORGAN,
    SPLITS,
    Diagnoses,
    edit_json,
    read_json,
    write_boxes,
    write_manifest,
    write_probabilities,
    write_table,
)


@pytest.fixture
def scored(tmp_path):
    benchmark = write_benchmark(tmp_path / "benchmark", ORGAN)
    write_boxes(benchmark / "dev/organ/reference", range(4))
    write_table(
        benchmark / "dev/organ/metadata.csv",
        ["case", "site"],
        [(f"case0{i}", "A") for i in range(4)],
    )
    predictions = write_boxes(tmp_path / "predictions", range(4), shift=1)
    receipt = tmp_path / "receipt.json"
    voxtally("score", benchmark, predictions, "--bootstrap", 50, "--receipt", receipt)
    return receipt, benchmark, predictions


def test_a_receipt_holds_the_scores_and_the_hashes(scored):
    receipt, benchmark, predictions = scored
    (task,) = read_json(receipt)["tasks"]
    stored = hashlib.sha256((predictions / "case02.nii.gz").read_bytes()).hexdigest()
    assert task["runs"][0]["files"][2] == {"key": "case02", "sha256": stored}
    dice = next(s for s in task["scores"] if (s["class"], s["metric"]) == ("all", "dice"))
    assert dice["value"] == pytest.approx(np.mean([3 / 4, 4 / 5, 5 / 6, 6 / 7]))
    assert dice["low"] == float(
        results("score", benchmark, predictions, "--bootstrap", 50).row("dice")["low"]
    )


def test_packing_and_line_endings_do_not_matter(scored, tmp_path):
    receipt, benchmark, predictions = scored
    archive = shutil.make_archive(tmp_path / "sent", "zip", tmp_path, "predictions")
    write(receipt, json.dumps(read_json(receipt), indent=4).replace("\n", "\r\n"))
    assert "Verified" in voxtally("verify", receipt, benchmark, archive, "--threads", 1).stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda b, p: write_boxes(p, [1], shift=2), "The predictions differ: case01 (changed)"),
        (lambda b, p: (p / "case03.nii.gz").unlink(), "The predictions differ: case03 (missing)"),
        (
            lambda b, p: write_boxes(b / "dev/organ/reference", [2], 1),
            "The references differ: case02 (changed)",
        ),
        (lambda b, p: (b / "dev/organ/metadata.csv").unlink(), "The metadata differs"),
        (lambda b, p: write_benchmark(b, ORGAN, release="2"), "The definition differs"),
    ],
)
def test_verify_says_which_input_differs(scored, change, message):
    change(*scored[1:])
    errors = refusal("verify", *scored)
    assert message in errors
    assert errors.count(" differ") == 1


def test_an_edited_score_is_caught(scored):
    edit_json(scored[0], lambda receipt: receipt["tasks"][0]["scores"][0].update(value=0.99))
    assert "it was edited" in refusal("verify", *scored)


def test_an_edited_score_with_a_new_hash_is_caught(scored):
    receipt = scored[0]
    first = read_json(receipt)["tasks"][0]["scores"][0]
    forged = receipt.read_text().replace(f'"value":{first["value"]}', '"value":0.99', 1)
    body = forged[: forged.rindex(',\n "sha256"')] + "\n}\n"
    write(
        receipt,
        forged.replace(read_json(receipt)["sha256"], hashlib.sha256(body.encode()).hexdigest()),
    )
    assert "A score differs" in refusal("verify", *scored)


def test_a_private_receipt_lists_no_file(tmp_path):
    benchmark = Diagnoses(tmp_path)
    benchmark.submit("a")
    benchmark.submit("b")
    benchmark.build()
    receipt = tmp_path / "receipts/test/a.json"
    assert '"files"' not in receipt.read_text()
    assert "Verified" in voxtally("verify", receipt, tmp_path, tmp_path / "submissions/a").stdout
    assert "predictions differ" in refusal("verify", receipt, tmp_path, tmp_path / "submissions/b")


@pytest.fixture
def released(tmp_path):
    """As a participant has it: without the private folder."""
    hosting = {
        "required": ["team", "compute.epochs"],
        "budget": {"epochs": 100},
        "public_key": "age1example",
    }
    benchmark = Diagnoses(tmp_path / "benchmark", hosting=hosting)
    voxtally("release", benchmark.folder)
    shutil.rmtree(benchmark.folder / "private")
    return benchmark


def test_check_reports_all_problems_at_once(released, tmp_path):
    labels = dict(released.labels["test"])
    del labels["t005"]
    write_probabilities(tmp_path / "sent/test/diagnosis/p.csv", labels | {"t999": 0}, 0.3)
    write_probabilities(tmp_path / "sent/dev/diagnosis/p.csv", {"d000": 0}, 0.3)
    write_manifest(
        tmp_path / "sent",
        date="31.1.2026",
        modle="x",
        links={"code": "javascript:alert(1)"},
        inference={"seconds_per_case": 1},
    )
    errors = refusal("check", released.folder, tmp_path / "sent")
    for expected in (
        "t005",
        "t999",
        "d001",
        "team",
        "compute.epochs",
        "date",
        "modle",
        "links.code",
        "hardware",
    ):
        assert expected in errors


def test_check_finds_the_split_of_loose_files_and_warns_of_flags(released, tmp_path):
    write_probabilities(tmp_path / "sent/p.csv", released.labels["test"], 0.3)
    write_manifest(tmp_path / "sent", team="a", runs=3, compute={"epochs": 101})
    done = voxtally("check", released.folder, tmp_path / "sent")
    assert "test/diagnosis: 60 cases, 1 run" in done.stdout
    assert "over the budget" in done.stderr
    assert "the manifest declares 3" in done.stderr


def test_check_refuses_readable_test_predictions_in_the_repository(released):
    released.submit("a", compute={"epochs": 1})
    sent = released.folder / "submissions/a"
    assert "age -r age1example -o test.zip.age" in refusal("check", released.folder, sent)
    shutil.rmtree(sent / "test")
    write(sent / "test.zip.age", b"PK\x03\x04")
    assert "not a file that age wrote" in refusal("check", released.folder, sent)
    (sent / "test.zip.age").rename(sent / "final.age")
    assert "named for no split" in refusal("check", released.folder, sent)


def test_check_decodes_every_mask(tmp_path):
    benchmark = write_benchmark(tmp_path / "benchmark", ORGAN, splits=SPLITS[1:])
    write_boxes(benchmark / "private/test/organ/reference", range(3))
    sent = write_boxes(tmp_path / "sent", range(3))
    assert "voxtally release" in refusal("check", benchmark, sent)
    voxtally("release", benchmark)
    voxtally("check", benchmark, sent)
    write(sent / "case00.nii.gz", (sent / "case00.nii.gz").read_bytes()[:-20])
    write_nifti(sent / "case01.nii.gz", np.full((4, 4, 4), 0.4, np.float32))
    errors = refusal("check", benchmark, sent)
    assert "case00" in errors and "case01" in errors
