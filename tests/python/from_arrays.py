"""Run by an installed Python: scores real data from arrays, and requires the command's bytes."""

import subprocess
import sys
from pathlib import Path

import nibabel
import numpy as np
import pandas as pd

import voxtally


def require_same(result, table, *arguments):
    command = [Path(sys.executable).with_name("voxtally"), "compare", *arguments, f"--{table}", "-"]
    expected = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert result.to_csv(table=table) == expected
    print(table, expected.count("\n"), "rows")


word, chexnet = Path(sys.argv[1], "word"), Path(sys.argv[1], "chexnet")

evaluator = voxtally.Evaluator()
for path in (word / "reference").iterdir():
    images = nibabel.load(path), nibabel.load(word / "prediction" / path.name)
    arrays = [np.asarray(image.dataobj) for image in images]
    evaluator.add(*arrays, path.name.split(".")[0], images[0].header.get_zooms())
for table in ("summary", "cases"):
    require_same(evaluator.result(), table, word / "reference", word / "prediction")

paths = [chexnet / f"{name}.csv" for name in ("reference", "prediction", "metadata")]
labels, probabilities, metadata = (pd.read_csv(path, index_col=0) for path in paths)
flags = ["--metadata", paths[2], "--patient", "Patient ID", "--by", "Patient Gender"]
arguments = {
    "metadata": metadata,
    "patient": "Patient ID",
    "by": "Patient Gender",
    "bootstrap": 100,
}
for result in (
    voxtally.compare(labels, probabilities, **arguments),
    voxtally.compare(
        labels.to_numpy(),
        probabilities.loc[labels.index].to_numpy(),
        kind="classification",
        cases=labels.index,
        classes=labels.columns,
        **arguments,
    ),
):
    require_same(result, "summary", *paths[:2], *flags, "--bootstrap", "100")
