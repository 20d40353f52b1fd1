"""The short version of the leakage campaign, through the command."""

import json

import numpy as np
import pytest

from grids import sampled
from mqtesla.cli import main
from mqtesla.leakage import acquisition, campaign_parts, models, session
from mqtesla.leakage.engine import reference


@pytest.fixture
def leakage(tmp_path):
    def run(options):
        outputs = ["--json", str(tmp_path / "t.json"), "--png", str(tmp_path / "t.png")]
        code = main(["leakage", *options.split(), *outputs])
        results = json.loads((tmp_path / "t.json").read_text())["results"]
        return code, {result["case"]: result for result in results}

    return run


def assert_all_pass(code, results, *more_models):
    assert {name: r["leaks"][:1] for name, r in results.items() if r["verdict"] != "pass"} == {}
    assert code == 0
    for result in results.values():
        assert len(result["controls"]) == 5
        assert list(result["models"]) == ["value", "transition", "pipeline", *more_models]
        assert (result["samples_left_out"] > 0) == (result["reveal"] is not None)


@pytest.mark.parametrize(
    "configuration", sampled(["I-pow2 1", "p-I 1", "p-I 2", "I-pow2 3"], "p-I 1")
)
def test_gadgets_do_not_leak(leakage, configuration):
    name, order = configuration.split()
    strict = ["strict"] if order == "1" else []
    options = f"--set {name} --order {order} --traces {256 if strict else 128}"
    code, results = leakage(" --model ".join([options, *strict]))
    assert_all_pass(code, results, *strict)
    assert {"SecAnd", "SecAdd", "SecBoolArith", "RG", "MaskedRound", "MaskedWR"} <= set(results)


@pytest.mark.parametrize(
    ("options", "cases"),
    [
        ("--set I-pow2 --scope sign", "AttemptKey AttemptY AttemptChecks SignDirect SignStandard"),
        ("--set p-I --case AttemptY", "AttemptY"),
        ("--set I-pow2 --case SignDirectYielding", "SignDirectYielding"),
        ("--set I-pow2 --scope storage", "KeyStore KeyLoad KeyInParts"),
        pytest.param("--set I-pow2 --scope keygen", "Keygen", marks=pytest.mark.long),
        pytest.param("--masks hardware --case SignDirect", "SignDirect", marks=pytest.mark.long),
    ],
)
def test_whole_operations_do_not_leak(leakage, options, cases):
    code, results = leakage(f"{options} --traces 128 --model strict")
    assert_all_pass(code, results, "strict")
    assert list(results) == cases.split()


def test_one_model_can_be_chosen(leakage):
    code, results = leakage("--case ShortAnd --model pipeline --model value --traces 128")
    assert (code, list(results["ShortAnd"]["models"])) == (0, ["value", "pipeline"])


@pytest.mark.parametrize("control", ["", "--control masks-off"])
def test_windows_give_the_result_of_the_whole_trace(leakage, monkeypatch, control):
    def tested():
        code, results = leakage(f"--case SecAdd --case AllLanes --traces 256 {control}")
        for result in results.values():
            del result["control_t"]["masks off"]  # it stops at the first window that shows it
        return code, results

    whole = tested()
    monkeypatch.setattr(acquisition, "LONG_TRACE", 0)
    monkeypatch.setattr(reference, "WINDOW_SAMPLES", 1000)
    monkeypatch.setattr(acquisition.Acquisition, "first", None)
    assert tested() == whole


def test_three_shares_pass_the_bivariate_test(leakage):
    assert_all_pass(*leakage("--set p-I --order 2 --bivariate --traces 4000"))


def test_two_shares_fail_the_bivariate_test(leakage):
    code, results = leakage("--set p-I --order 1 --bivariate --traces 2000")
    assert code == 1
    for result in results.values():
        assert all(model["over_threshold"] for model in result["models"].values())
        assert len(result["leaks"][0]["places"]) == 2


def test_masks_off_leaks_and_says_where(leakage, tmp_path, capsys):
    code, results = leakage("--case secadd --control masks-off --traces 256")
    assert code == 1
    assert {leak["model"] for leak in results["SecAdd"]["leaks"]} == set(models.DEFAULT)
    assert "mqt_kernel_add2 at src/gadgets/kernels_m4.S:" in capsys.readouterr().out
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")


def test_unicorn_alone_gives_the_same_result(leakage):
    options = "--case ShortAnd --traces 128"
    assert leakage(f"{options} --tracer unicorn") == leakage(f"{options} --jobs 3")


def test_exported_traces_give_the_same_t(leakage, tmp_path):
    _, results = leakage(f"--case ShortAdd --traces 1000 --export {tmp_path / 'out'}")
    traces, sites = (np.load(tmp_path / f"out/ShortAdd{part}.npy") for part in ("", ".sites"))
    assert traces.shape == (4 * 512, len(sites))
    code, captured = leakage(f"--traces-from {tmp_path / 'out/ShortAdd.npy'}")
    assert code == 0
    emulated = max(model["max_t"] for model in results["ShortAdd"]["models"].values())
    assert captured["ShortAdd.npy"]["models"]["captured"]["max_t"] == emulated


def test_the_campaign_resumes(tmp_path, monkeypatch):
    tested, assess = [], session.assess

    def interrupted_once(image, case, settings, label):
        tested.append((case.name, settings.bivariate))
        if len(tested) == 2:
            raise KeyboardInterrupt
        return assess(image, case, settings, label)

    monkeypatch.setattr(campaign_parts, "STAGES", [(1, "gadgets"), (1, "bivariate")])
    monkeypatch.setattr(campaign_parts, "SHORT_TRACES", 2000)
    monkeypatch.setattr(session, "in_scope", lambda i, _: session.named(i, ["ShortAnd"]))
    monkeypatch.setattr(session, "assess", interrupted_once)
    command = ["leakage", "--campaign", str(tmp_path), "--set", "p-I"]
    assert [main(command), main(command)] == [130, 0]
    assert tested == [("ShortAnd", False), ("ShortAnd", True), ("ShortAnd", True)]
    assert (tmp_path / "p-I-order1-bivariate.png").exists()
    (saved,) = json.loads((tmp_path / "p-I-order1-gadgets.json").read_text())["results"]
    assert "strict" in saved["models"]
    assert main([*command, "--seed", "2"]) == 0
    assert len(tested) == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--order 0", "no masking"),
        ("--case Nothing", "the cases are SecAnd"),
        ("--case SecAnd --bivariate", "at most 6,000"),
        ("--scope sign --bivariate", "too long"),
        ("--traces 9000000", "at most"),
        ("--groups g.npy", "needs --traces-from"),
        ("--traces-from t.npy --control masks-off", "does not go with"),
        ("--traces-from t.npy --json t.npy", "is both"),
        ("--json no/such/folder.json", "no folder"),
    ],
)
def test_bad_usage_is_refused(capsys, options, message):
    assert main(["leakage", *options.split()]) == 2
    assert message in capsys.readouterr().err
