"""Welch's t-test on single samples and on pairs of samples, and its threshold."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

FALSE_ALARM_RATE = 1e-5  # of one test, over all its samples
CERTAIN = 1e9  # stands for the infinite t of two different constants
MOST_PAIRED_SAMPLES = 6000  # the moments of all their pairs take 0.6 GB a group
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Moments:
    """Of one group of traces. `mean` and `variance` have an entry for each sample, or each pair."""

    count: int
    mean: Floats
    variance: Floats

    @staticmethod
    def from_sums(count: int, total: NDArray[Any], squares: NDArray[Any]) -> "Moments":
        mean = total / count
        return Moments(count, mean, np.maximum(squares - total * mean, 0) / (count - 1))


def welch(first: Moments, second: Moments) -> NDArray[np.float32]:
    """|t| = |m1 - m2| / sqrt(v1 / n1 + v2 / n2): 0 for equal constants, CERTAIN for unequal."""
    difference = np.abs(first.mean - second.mean)
    error = np.sqrt(first.variance / first.count + second.variance / second.count)
    with np.errstate(divide="ignore"):
        np.divide(difference, error, out=difference, where=difference != 0)
    t: NDArray[np.float32] = np.minimum(difference, CERTAIN).astype(np.float32)
    return t


def threshold(samples: int, traces: int) -> float:
    """The |t| that chance exceeds at FALSE_ALARM_RATE in any of `samples`, by Bonferroni's bound.

    `traces` is the size of the smaller group: Welch's degrees of freedom are at least one less.
    """
    return -float(stdtrit(traces - 1, FALSE_ALARM_RATE / (2 * max(samples, 1))))


def sample_moments(pieces: Iterable[NDArray[Any]]) -> Moments:
    """Of traces that come a few rows at a time. An offset, however large, costs no precision."""
    count, origin, total, squares = 0, np.empty(0), np.empty(0), np.empty(0)
    for piece in pieces:
        if count == 0:
            origin = piece[0].astype(np.float64)
            total, squares = np.zeros_like(origin), np.zeros_like(origin)
        shifted = piece - origin
        count += len(piece)
        total += shifted.sum(axis=0)
        squares += np.einsum("ij,ij->j", shifted, shifted)
    moments = Moments.from_sums(count, total, squares)
    return Moments(count, moments.mean + origin, moments.variance)


def pair_moments(pieces: Iterable[NDArray[Any]], mean: Floats) -> Moments:
    """Of the centred products (x_i - mean_i)(x_j - mean_j), as symmetric matrices."""
    count = 0
    total, squares = np.zeros((2, len(mean), len(mean)))
    for piece in pieces:
        centred = (piece - mean).astype(np.float32)
        count += len(piece)
        total += centred.T @ centred
        centred *= centred
        squares += centred.T @ centred
    return Moments.from_sums(count, total, squares)


def pairs_of(samples: int) -> int:
    """A sample also pairs with itself, which tests its variance."""
    return samples * (samples + 1) // 2
