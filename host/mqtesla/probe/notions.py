"""The security notions, each as the views of the inputs that a simulator may be given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, product

Indices = frozenset[int]
View = tuple[Indices, ...]  # the share indices that are shown of each operand


@dataclass(frozen=True)
class Notion:
    name: str
    # Whether a view's share indices are allowed, given the number of probes and the output shares.
    allows: Callable[[Indices, int, Indices], bool]
    same_indices: bool  # for every operand
    probes_outputs: bool = True

    def views(self, shares: int, operands: int) -> list[View]:
        """Narrow views come first."""
        subsets = list(proper_subsets(shares))
        if self.same_indices:
            return [(subset,) * operands for subset in subsets]
        return list(product(subsets, repeat=operands))


def proper_subsets(shares: int) -> Iterator[Indices]:
    for size in range(shares):
        yield from map(frozenset, combinations(range(shares), size))


NI = Notion("NI", lambda shown, probes, outputs: len(shown) <= probes + len(outputs), False)
SNI = Notion("SNI", lambda shown, probes, _: len(shown) <= probes, False)
PINI = Notion("PINI", lambda shown, probes, outputs: len(shown - outputs) <= probes, True)


def _given(name: str) -> Notion:
    """For a subject that lists its outputs among what the simulator is shown."""
    return Notion(name, PINI.allows, same_indices=True, probes_outputs=False)


NI_GIVEN_OUTPUT = _given("NI given the output")
COLLAPSES = _given("PINI, output on the last share")
SEPARATES = _given("input-output separation")
