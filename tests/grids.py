"""Compiling for every set and order is slow, so `make test` takes a sample of each such grid."""

import pytest


def sampled(grid, *sample, others=pytest.mark.wide):
    """Parameters for pytest. All but the sample get the mark `others`."""
    grid = list(grid)
    assert all(each in grid for each in sample)
    return [
        pytest.param(
            *(each if type(each) is tuple else (each,)),
            marks=() if each in sample else others,
        )
        for each in grid
    ]
