"""Evaluators across batches, threads and processes, and as other libraries' metrics."""

import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import torchmetrics
from masks import RULES, SPACING, by_monai, one_hot, pair, refused, values_of
from monai.metrics import DiceMetric
from torch.utils.data import DataLoader

import voxtally
import voxtally.monai
import voxtally.torchmetrics

CASES = {f"c{seed}": pair(seed) for seed in range(5)}
REFERENCES, PREDICTIONS = (np.stack(side) for side in zip(*CASES.values(), strict=True))


def evaluator_of(names):
    evaluator = voxtally.Evaluator(**RULES, threads=2)
    for name in names:
        evaluator.add(*CASES[name], case=name, spacing=SPACING)
    return evaluator


def test_an_epoch_keeps_rows():
    evaluator = evaluator_of(CASES)
    assert values_of(evaluator.result(), "c3") == by_monai(*CASES["c3"], SPACING)
    assert len(pickle.dumps(evaluator)) < REFERENCES.nbytes / 5
    assert evaluator.result(bootstrap=0).summary["low"].isna().all()
    evaluator.reset()
    refused("no-cases", evaluator.result)


@pytest.mark.parametrize("order", [[2, 2, 2], [0, 2, 1], [2, 1, 0]])
def test_a_poor_model_is_scored_as_it_stands(order):
    wrong = np.take(order, REFERENCES)
    evaluator = voxtally.Evaluator(metrics="dice")
    logits = np.stack([*map(one_hot, wrong)]).astype(np.float32)
    evaluator.add(REFERENCES, logits, batch=True, prediction_as="logits")
    truth, predicted = REFERENCES[0] == 2, wrong[0] == 2
    dice = 2 * (truth & predicted).sum() / (truth.sum() + predicted.sum())
    assert values_of(evaluator.result())["2", "dice"] == pytest.approx(dice)


def test_a_bad_batch_adds_nothing():
    evaluator = evaluator_of(["c0"])
    bad = PREDICTIONS.astype(float)
    bad[-1] = 0.5
    refused("not-a-label-map", evaluator.add, REFERENCES, bad, batch=True)
    refused("repeated-case", evaluator.add, REFERENCES[:2], PREDICTIONS[:2], ["new", "c0"])
    evaluator.add(*CASES["c1"], spacing=SPACING)
    assert evaluator.case_ids == ["c0", "0"]
    assert set(evaluator.result().cases["case"]) == {"c0", "0"}


@pytest.mark.parametrize(
    ("kind", "references", "predictions"),
    [
        ("segmentation", REFERENCES, PREDICTIONS),
        ("detection", REFERENCES > 0, PREDICTIONS * 0.4),
        ("restoration", REFERENCES[..., 5] * 99, PREDICTIONS[..., 5] * 99),
        ("classification", np.array([0, 1, 1, 0, 1]), np.array([0.1, 0.7, 0.3, 0.4, 0.9])),
        ("phase", REFERENCES[:, :, 7, 4], PREDICTIONS[:, :, 7, 4]),
    ],
)
def test_pickled_parts_merge_to_the_whole(kind, references, predictions):
    parts = [voxtally.Evaluator(kind) for _ in range(2)]
    parts[0].add(references[:2], predictions[:2], batch=True)
    parts[1].add(references[2:], predictions[2:], batch=True)
    first, second = pickle.loads(pickle.dumps(parts))
    whole = voxtally.compare(references, predictions, kind=kind, batch=True)
    assert first.merge(second).result().to_json() == whole.to_json()


def test_merging_refuses_other_rules_and_repeats():
    evaluator = evaluator_of(["c0", "c1"])
    refused("bad-option", evaluator.merge, voxtally.Evaluator(metrics="dice"))
    refused("repeated-case", evaluator.merge, evaluator_of(["c2", "c1"]))
    assert len(evaluator) == 2
    assert len(evaluator.merge(evaluator_of(["c2", "c1"]), repeated="skip")) == 3


def test_two_lists_need_to_be_told():
    evaluator = voxtally.Evaluator("classification")
    assert "batch=True" in refused("bad-array", evaluator.add, [0, 1], [0.2, 0.7])


def test_threads_share_an_evaluator():
    evaluator = voxtally.Evaluator(**RULES, spacing=SPACING)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: evaluator.add(*CASES["c0"]), range(40)))
    assert sorted(map(int, evaluator.case_ids)) == list(range(40))


class Scoring(torch.utils.data.Dataset):
    def __len__(self):
        return len(CASES)

    def __getitem__(self, index):
        return evaluator_of([f"c{index}"])


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_forked_workers():
    whole = evaluator_of(CASES).result()
    loader = DataLoader(Scoring(), None, num_workers=2, multiprocessing_context="fork", timeout=120)
    assert evaluator_of([]).merge(*loader).result().to_json() == whole.to_json()


def gather_on(rank, folder):
    torch.distributed.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=2)
    # A distributed sampler pads the second rank with the first case.
    evaluator = evaluator_of([["c0", "c2", "c4"], ["c1", "c3", "c0"]][rank])
    evaluator.gathered().result().to_json(folder / f"{rank}.json")
    torch.distributed.destroy_process_group()


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_ranks_gather(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    torch.multiprocessing.start_processes(gather_on, (tmp_path,), 2, start_method="fork")
    whole = evaluator_of(CASES).result().to_json()
    assert [(tmp_path / f"{rank}.json").read_text() for rank in (0, 1)] == [whole] * 2


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_from_a_thread_that_runs_meanwhile(threads):
    noise = np.random.default_rng(0).integers(0, 3, (2, 1, 40, 40, 40), dtype=np.uint8)
    batches = np.broadcast_to(noise, (2, 2000, 40, 40, 40))
    reports, started = [], threading.Event()

    def progress(done, total):
        reports.append((done, total))
        started.set()

    def interrupt():
        if started.wait(60):
            os.kill(os.getpid(), signal.SIGINT)

    evaluator = voxtally.Evaluator(threads=threads, progress=progress)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        evaluator.add(*batches, batch=True)
    signal.signal(signal.SIGINT, previous)
    assert reports[-1][0] < reports[-1][1] == 2000
    assert len(evaluator) == 0


def test_the_bar(capsys):
    noise = np.random.default_rng(0).integers(0, 3, (2, 1, 40, 40, 40), dtype=np.uint8)
    batches = np.broadcast_to(noise, (2, 60, 40, 40, 40))
    voxtally.compare(*batches, batch=True, progress=True, threads=1, bootstrap=0)
    assert "of 60 cases" in capsys.readouterr().err


def test_in_the_place_of_a_monai_metric():
    y, y_pred = (
        torch.tensor(np.stack([*map(one_hot, side)])) for side in (REFERENCES, PREDICTIONS)
    )
    ours, theirs = voxtally.monai.Metric("dice"), DiceMetric(include_background=False)
    for metric in (ours, theirs):
        metric(y_pred=y_pred[:1], y=y[:1])
        metric.reset()
        metric(y_pred=y_pred[:2], y=y[:2])
        metric(y_pred=list(y_pred[2:]), y=list(y[2:]))
    assert ours.aggregate().item() == pytest.approx(theirs.aggregate().item())
    by_class = theirs.aggregate("mean_batch").tolist()
    assert ours.aggregate("mean_batch").tolist() == pytest.approx(by_class)


def test_in_the_place_of_a_torchmetrics_metric():
    random = torch.Generator().manual_seed(0)
    target, preds = torch.randint(2, (40,), generator=random), torch.rand(40, generator=random)
    both = torchmetrics.MetricCollection(
        {
            "ours": voxtally.torchmetrics.Metric("auc", "classification"),
            "theirs": torchmetrics.AUROC("binary"),
            "ap": voxtally.torchmetrics.Metric("ap", "classification"),
        }
    ).clone()
    both.update(preds[:5], target[:5])
    both.reset()
    both.update(preds[:10], target[:10])
    both.update(preds[10:20], target[10:20])
    for scores in (both(preds[20:], target[20:]), both.compute()):
        assert scores["ours"].item() == pytest.approx(scores["theirs"].item())
    precision = torchmetrics.functional.average_precision(preds, target, "binary")
    assert scores["ap"].item() == pytest.approx(precision.item())
