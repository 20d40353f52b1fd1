"""The statistics of `mqtesla leakage`, and traces from files."""

import json

import numpy as np
import pytest
from scipy import stats

from mqtesla.cli import main
from mqtesla.leakage import statistics


def moments(traces):
    return statistics.sample_moments(np.array_split(traces, 3))


def test_welch_equals_scipy_even_far_from_zero():
    generator = np.random.default_rng(1)
    first, second = generator.normal(1e8, 1, (300, 40)), generator.normal(1e8, 3, (500, 40))
    expected = stats.ttest_ind(first - 1e8, second - 1e8, equal_var=False).statistic
    assert np.allclose(statistics.welch(moments(first), moments(second)), abs(expected), atol=1e-4)


def test_pairs_equal_scipy_on_centred_products():
    groups = np.random.default_rng(2).integers(0, 33, (2, 400, 6)).astype(np.uint8)
    centred = groups - groups.mean(axis=1, keepdims=True)
    products = np.einsum("gti,gtj->gtij", centred, centred)
    expected = stats.ttest_ind(*products, equal_var=False).statistic
    pairs = [statistics.pair_moments(np.array_split(g, 3), moments(g).mean) for g in groups]
    assert np.allclose(statistics.welch(*pairs), abs(expected), atol=1e-3)


def test_constants_leak_only_if_they_differ():
    t = statistics.welch(moments(np.full((9, 2), [3, 4])), moments(np.full((9, 2), [3, 5])))
    assert t.tolist() == [0, statistics.CERTAIN]


def test_the_threshold_grows_with_the_length_and_for_few_traces():
    lengths = (1_000, 20_000, 6_000_000)
    assert [round(statistics.threshold(n, 50_000), 1) for n in lengths] == [5.7, 6.2, 7.1]
    assert statistics.threshold(1_000, 20) > 9


def captured(tmp_path, *options, file="traces.npz"):
    outputs = ["--json", str(tmp_path / "t.json"), "--png", str(tmp_path / "t.png")]
    code = main(["leakage", "--traces-from", str(tmp_path / file), *outputs, *options])
    return code, code < 2 and json.loads((tmp_path / "t.json").read_text())["results"][0]


def leaking_samples(result):
    return [[place["sample"] for place in leak["places"]] for leak in result["leaks"]]


@pytest.fixture
def noise():
    generator = np.random.default_rng(3)
    return generator.normal(size=(4000, 50)).astype(np.float32), generator.integers(0, 2, 4000)


def test_a_captured_leak_is_found_at_its_sample(tmp_path, noise):
    traces, groups = noise
    np.savez(tmp_path / "traces.npz", traces=traces, groups=groups)
    assert captured(tmp_path)[0] == 0
    traces[:, 17] += 0.4 * groups
    np.save(tmp_path / "scope.npy", (100 * traces).astype(">i2"))
    np.save(tmp_path / "labels.npy", groups == 1)
    code, result = captured(tmp_path, "--groups", str(tmp_path / "labels.npy"), file="scope.npy")
    assert (code, leaking_samples(result)) == (1, [[17]])


def test_two_shares_apart_need_the_bivariate_test(tmp_path, noise):
    traces, groups = noise
    mask, secret = np.random.default_rng(4).integers(0, 2, (2, len(groups)))
    traces[:, 5] += 3 * mask
    traces[:, 40] += 3 * (mask ^ (secret & groups))
    np.savez(tmp_path / "traces.npz", traces=traces, groups=groups)
    assert captured(tmp_path)[0] == 0
    code, result = captured(tmp_path, "--bivariate")
    assert (code, leaking_samples(result)) == (1, [[5, 40], [40, 5]])


GOOD = {"traces": np.zeros((4, 3)), "groups": np.array([0, 1, 0, 1])}


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"traces": GOOD["traces"]}, "no array called groups"),
        (GOOD | {"traces": np.zeros(4)}, "a row a trace"),
        (GOOD | {"traces": np.zeros((4, 3), complex)}, "real numbers"),
        (GOOD | {"traces": np.full((4, 3), np.nan)}, "NaN"),
        (GOOD | {"traces": np.zeros((4, 3), object)}, "file of numbers"),
        (GOOD | {"groups": np.array([0, 1, 0])}, "3 groups for 4 traces"),
        (GOOD | {"groups": np.array([0, 1, 0, 0.5])}, "whole numbers"),
        (GOOD | {"groups": np.zeros(4)}, "group 0 and another"),
        (GOOD | {"groups": np.array([0, 0, 0, 1])}, "at least 2 traces"),
    ],
)
def test_bad_arrays_are_refused(tmp_path, capsys, arrays, message):
    np.savez(tmp_path / "traces.npz", **arrays)
    assert captured(tmp_path)[0] == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "t.json").exists()


@pytest.mark.parametrize("content", [None, b"", b"1,2,3\n", b"PK\x03\x04cut", b"\x93NUMPY\x01\x00"])
def test_bad_files_are_refused(tmp_path, capsys, content):
    if content is not None:
        (tmp_path / "traces.npz").write_bytes(content)
    assert captured(tmp_path)[0] == 2
    assert "traces.npz" in capsys.readouterr().err
