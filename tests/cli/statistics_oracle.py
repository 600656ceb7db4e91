"""The statistics as a person would check them, with NumPy, and tables to check them on."""

import zlib

import numpy as np
import pandas as pd
from harness import write


def case_ids(count):
    return [f"c{index:03}" for index in range(count)]


def write_table(path, **columns):
    table = pd.DataFrame(columns)
    write(path, table.set_axis(case_ids(len(table))).to_csv(index_label="name"))
    return path


def draw_weights(patients, dataset="", draws=2000, seed=20260906):
    """By draw and case: how often the case's patient is drawn."""
    units, unit_of_case = np.unique(np.asarray(patients, dtype=str), return_inverse=True)
    random = np.random.default_rng([seed, zlib.crc32(dataset.encode())])
    picks = random.integers(0, len(units), (draws, len(units)))
    return np.array([np.bincount(row, minlength=len(units)) for row in picks])[:, unit_of_case]


def weighted_means(weights, values):
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return weights[:, known] @ values[known] / weights[:, known].sum(axis=1)


def interval(draws):
    return list(np.nanpercentile(draws, [2.5, 97.5]))


def ends(estimate):
    return [estimate["low"], estimate["high"]]


def holm(p_values):
    p_values = np.asarray(p_values)
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def score_of(analysis, metric, class_name="all", subgroup="all"):
    (found,) = (
        score
        for score in analysis["scores"]
        if (score["metric"], score["class"], score["subgroup"]) == (metric, class_name, subgroup)
    )
    return found
