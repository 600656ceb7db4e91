"""The statistics as a person would check them, with NumPy, and tables to check them on."""

import zlib

import numpy as np
import pandas as pd
from harness import write
from scipy import stats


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


def adjusted(value, draws, patients, highest=1):
    """The interval of docs/statistics.md, for a score from 0 to `highest`."""
    draws = draws[~np.isnan(draws)]
    z = stats.norm.ppf(0.975)
    se = draws.std(ddof=1) * np.sqrt(patients / (patients - 1))
    arm = stats.t.ppf(0.975, patients - 1) * se
    skew = np.mean((draws - draws.mean()) ** 3) / draws.std(ddof=1) ** 3
    shift = skew * (2 * z**2 + 1) / 6 * se
    reached = [value - arm + min(shift, 0), value + arm + max(shift, 0)]
    if np.isinf(highest):
        reached.append(value * np.exp(arm / value))
    else:
        # Wilson's ends solve (share - p)² = z² p (1 - p) / trials.
        share = value / highest
        trials = share * (1 - share) * (z * highest / arm) ** 2
        reached += list(
            highest * np.roots([1 + z**2 / trials, -2 * share - z**2 / trials, share**2])
        )
    if highest == 1:
        reached += [(value * patients + 2 * end) / (patients + 2) for end in (0, 1)]
    return [max(min(reached), 0), min(max(reached), highest)]


def recovered(weights, values, intervals, draws):
    """Zou and Donner's interval for a weighted sum of scores, with a row of draws for each."""
    weights, values = np.asarray(weights), np.asarray(values)
    arms = weights[:, None] * (np.asarray(intervals) - values[:, None])
    correlation = np.corrcoef(draws) * np.outer(np.sign(weights), np.sign(weights))
    below, above = (np.sqrt(arm @ correlation @ arm) for arm in np.sort(arms).T)
    return [weights @ values - below, weights @ values + above]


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
