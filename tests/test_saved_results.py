"""Results that a release saved open in every later one. Add fixtures; never change one.

Those of 0.1.0 are the `--json` of these commands, each with `--set I-pow2`:

    bench --orders 0-1 --signatures 3 --seed 1 --also all --gadgets --profile
    leakage --case ShortAnd --case ShortRefresh --traces 1000
    leakage --case ShortRefresh --traces 1000 --control masks-off
"""

import json
import re
from pathlib import Path

import pytest

from mqtesla.bench.tables import OPERATIONS

FIXTURES = Path(__file__).parent / "fixtures"
BENCHES = sorted(FIXTURES.glob("results-*-bench.json"))
LEAKAGE_RUNS = sorted(FIXTURES.glob("results-*-leakage*.json"))


def over(paths):
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def tables_of(mqtesla, path, folder):
    """The report's Markdown, by the name of each table."""
    mqtesla("report", path, "--files", folder)
    return {each.stem: each.read_text().replace("\\", "") for each in folder.glob("*.md")}


@over(BENCHES)
def test_report_shows_a_saved_benchmark(mqtesla, tmp_path, path):
    saved, tables = json.loads(path.read_text()), tables_of(mqtesla, path, tmp_path)
    assert f"{saved['rows'][1]['cycles']['expected'] / 1e6:.2f}" in tables["signing"]
    assert all(OPERATIONS[row["operation"]] in tables["operations"] for row in saved["other_rows"])
    assert f"{saved['gadgets'][0]['instructions']:.1f}" in tables["gadgets-instructions-I-pow2"]
    assert all(line["name"] in tables["profile-I-pow2"] for line in saved["profiles"][1]["stages"])
    assert saved["meta"]["commit"] in tables["setup"]


@over(LEAKAGE_RUNS)
def test_report_shows_a_saved_leakage_test(mqtesla, tmp_path, path):
    shown = "".join(tables_of(mqtesla, path, tmp_path).values())
    for result in json.loads(path.read_text())["results"]:
        assert re.search(rf"\| {result['case']} .*\| +{result['verdict']} ", shown)
        assert not result["leaks"] or result["leaks"][0]["places"][0]["source"] in shown


@over(BENCHES)
def test_bench_compares_with_a_saved_benchmark(mqtesla, tmp_path, path):
    run = ["bench", "--set", "I-pow2", "--orders", "0-1", "--target", "qemu", "--signatures", 3]
    shown = mqtesla(*run, "--seed", 1, "--gadgets", "--compare", path, "--json", "new.json").stdout
    old, new = (json.loads(each.read_text()) for each in (path, tmp_path / "new.json"))
    then, now = (each["rows"][1]["instructions"]["expected"] for each in (old, new))
    change = re.escape(f"{(now - then) / then:+.1%}")
    assert re.search(rf"I-pow2 +sign +1 +~?{change}", shown)
    assert re.search(r"I-pow2 +SecAdd +1 +[+-][\d.]+%", shown)
    assert "not in the old results" not in shown
