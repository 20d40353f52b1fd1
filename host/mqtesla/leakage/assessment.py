"""The test of one case, with its controls."""

from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from mqtesla.errors import InputError
from mqtesla.leakage import locate, statistics
from mqtesla.leakage.acquisition import Acquisition
from mqtesla.leakage.comparison import Comparison
from mqtesla.leakage.engine.bindings import DivergenceError
from mqtesla.leakage.engine.image import Case, Image
from mqtesla.leakage.engine.inputs import FIXED_INPUTS, MASK_SEED, Inputs, draw_inputs
from mqtesla.leakage.results import MOST_LEAKS, Leak, Result, summarise
from mqtesla.leakage.settings import Settings
from mqtesla.leakage.statistics import MOST_PAIRED_SAMPLES, Moments

MASKS_OFF_GROUP = 128
MASKS_OFF_CHOICES = 16


def traces_taken(settings: Settings) -> int:
    """In all groups and controls of one case, for a progress bar."""
    passes = 2 if settings.bivariate else 1
    return (2 + len(FIXED_INPUTS)) * passes * settings.group_size + 2 * MASKS_OFF_GROUP


def assess(
    image: Image, case: Case, settings: Settings, advance: Callable[[int], object] = int
) -> Result:
    test = "bivariate" if settings.bivariate else "first-order"
    result = Result(case.name, test, 2 * settings.group_size, fixed_inputs=list(FIXED_INPUTS))
    with closing(Acquisition(image, case, settings, advance)) as acquisition:
        result.instructions = acquisition.first.instructions
        result.samples_left_out = int(np.count_nonzero(acquisition.first.sites["revealed"]))
        result.reveal = case.reveal
        try:
            result.controls = acquisition.check_tracers()
            _Assessment(acquisition, settings, result).run()
        except DivergenceError as error:
            result.leaks = [locate.divergence(image, error)]
    return result


class _Assessment:
    def __init__(self, acquisition: Acquisition, settings: Settings, result: Result) -> None:
        self._acquisition, self._settings, self._result = acquisition, settings, result
        self._sites = sites = acquisition.first.sites
        self._columns = {
            model: np.flatnonzero(np.isin(sites["kind"], list(kinds)) & ~sites["revealed"])
            for model, kinds in locate.MODELS.items()
        }
        self._tested = sum(len(columns) for columns in self._columns.values())
        if settings.bivariate and self._tested > MOST_PAIRED_SAMPLES:
            raise InputError(
                f"{result.case} has {self._tested:,} samples; "
                f"the bivariate test takes at most {MOST_PAIRED_SAMPLES:,}"
            )

    def run(self) -> None:
        result, size = self._result, self._settings.group_size
        tests = self._tested
        if self._settings.bivariate:
            tests = sum(statistics.pairs_of(len(columns)) for columns in self._columns.values())
        result.threshold = round(statistics.threshold(tests, size), 2)

        random = self._group("random")
        comparisons = {model: Comparison(random[model]) for model in self._columns}
        for name in FIXED_INPUTS:
            for model, fixed in self._group(name).items():
                comparisons[model].add(name, fixed)
        result.models = {
            model: summarise(comparison.t, result.threshold)
            for model, comparison in comparisons.items()
        }
        leaks = [leak for model in comparisons for leak in self._leaks(model, comparisons[model])]
        result.leaks = sorted(leaks, key=lambda leak: leak.places[0].sample or 0)[:MOST_LEAKS]

        peak = max(_peaks(random, self._group("random again")))
        result.controls["random against random does not leak"] = peak <= result.threshold
        result.control_t["random against random"] = round(peak, 2)
        self._check_masks_off()

    def _check_masks_off(self) -> None:
        """Each model on its own must see the secret, within very few traces.

        In a case of a few words, one choice of masks can give them all an average weight by chance.
        """
        threshold = statistics.threshold(self._tested * MASKS_OFF_CHOICES, MASKS_OFF_GROUP)
        for mask_seed in range(MASKS_OFF_CHOICES):
            groups = []
            for name in ("random", "zeros"):
                inputs = draw_inputs(name, MASKS_OFF_GROUP, self._settings.seed)
                inputs[:, MASK_SEED] = mask_seed
                groups.append(self._sample_moments(inputs))
            if (peak := min(_peaks(*groups))) > threshold:
                break
        self._result.controls["masks off leaks"] = peak > threshold
        self._result.control_t["masks off"] = round(peak, 2)

    def _sample_moments(self, inputs: Inputs) -> dict[str, Moments]:
        moments = self._acquisition.moments(inputs)
        return {
            model: Moments(moments.count, moments.mean[columns], moments.variance[columns])
            for model, columns in self._columns.items()
        }

    def _group(self, name: str) -> dict[str, Moments]:
        settings = self._settings
        inputs = draw_inputs(name, settings.group_size, settings.seed, masks_off=settings.masks_off)
        singles = self._sample_moments(inputs)
        if not settings.bivariate:
            return singles
        pieces = list(self._acquisition.rows(inputs))
        return {
            model: _pair_moments(pieces, self._columns[model], singles[model]) for model in singles
        }

    def _leaks(self, model: str, comparison: Comparison) -> Iterator[Leak]:
        """One for each instruction and kind of sample, however often a loop repeats it."""
        columns = self._columns[model]
        over = np.flatnonzero(comparison.t > self._result.threshold)
        sites = self._sites[columns[over]]
        _, firsts = np.unique(
            sites["pc"].astype(np.uint64) * 256 + sites["kind"], return_index=True
        )
        chosen = over[np.sort(firsts)[:MOST_LEAKS]].tolist()
        if not chosen:
            return
        samples = [int(columns[i]) for index in chosen for i in comparison.samples_of(index)]
        places = iter(locate.places(self._acquisition.image, self._sites, samples))
        for index in chosen:
            t, name = round(float(comparison.t[index]), 2), comparison.worst_input(index)
            yield Leak(model, t, name, [next(places) for _ in comparison.samples_of(index)])


def _peaks(first: dict[str, Moments], second: dict[str, Moments]) -> list[float]:
    return [float(statistics.welch(first[model], second[model]).max(initial=0)) for model in first]


def _pair_moments(
    pieces: list[NDArray[np.uint8]], columns: NDArray[np.intp], singles: Moments
) -> Moments:
    """Most samples are constant, and every product with one of them is zero."""
    varying = np.flatnonzero(singles.variance > 0)
    chosen = (piece[:, columns[varying]] for piece in pieces)
    pairs = statistics.pair_moments(chosen, singles.mean[varying])
    mean, variance = np.zeros((2, len(columns), len(columns)))
    mean[np.ix_(varying, varying)] = pairs.mean
    variance[np.ix_(varying, varying)] = pairs.variance
    return Moments(pairs.count, mean, variance)
