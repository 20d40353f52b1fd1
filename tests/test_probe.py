"""`mqtesla probe`: the gadgets pass, planted faults do not, and the search is right."""

import json
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from mqtesla import Config
from mqtesla.leakage import models
from mqtesla.probe import notions, simulation
from mqtesla.probe.checks import GADGETS, checks
from mqtesla.probe.verify import Verifier, build_image
from mqtesla.system.paths import SOURCE_TREE
from planted import PlantedTree

CONFIG = Config(board="mps2-an386")
KERNELS = [f"src/gadgets/kernels_{each}" for each in ("m4.S", "two_m4.h", "many_m4.h")]
CHAINS = "src/gadgets/kernels_chains_m4.h"
# What the chains do from five shares up, and with an eighth, on as few as can be probed.
PARKING = [("parks, \\m / 5", "parks, 1"), (".rept \\m - \\m / 8", ".rept \\m - 1")]


def probe(mqtesla, tmp_path, *arguments):
    mqtesla("probe", *arguments, "--json", "out.json")
    rows = json.loads((tmp_path / "out.json").read_text())["rows"]
    assert all(row["holds"] == row["must_hold"] and row["probes"] > 0 for row in rows)
    assert {row["code"] for row in rows} == {"assembly", "c"}
    failing = {(row["gadget"], row["property"]) for row in rows if not row["holds"]}
    assert failing == {("ISW(a, b)", "PINI"), ("ISW(a, a)", "NI")}
    return {row["gadget"] for row in rows if row["transitions"]}


@pytest.mark.wide
def test_every_gadget_at_two_and_three_shares(mqtesla, tmp_path):
    assert probe(mqtesla, tmp_path, "--shares", 2, 3, "--model", "strict") == set(GADGETS)


def test_the_quicker_kernels_at_four_shares(mqtesla, tmp_path):
    quick = {"and", "carry", "merge", "refresh", "unmask"}
    assert probe(mqtesla, tmp_path, "--shares", 4, "--gadgets", *quick) == quick


@pytest.mark.long
@pytest.mark.parametrize("level", "23s")
def test_everything_at_each_level(mqtesla, tmp_path, level):
    assert probe(mqtesla, tmp_path, "--opt", level) == set(GADGETS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--shares", 5], "invalid choice"),
        (["--shares", 4, "--gadgets", "bool_to_arith"], "only with fewer shares"),
        (["--json", "missing/out.json"], "missing"),
    ],
)
def test_bad_usage(mqtesla, arguments, message):
    assert message in mqtesla("probe", *arguments, status=2).stderr


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    with PlantedTree(tmp_path_factory.mktemp("planted")) as tree:
        yield tree


def planted_image(tree, shares, edits):
    for file, replacements in edits.items():
        tree.plant(file, *replacements)
    try:
        return build_image(CONFIG, shares, tree.root)
    finally:
        for file in edits:
            tree.plant(file)


def failures(image, shares, gadget, names):
    chosen = [check for check in checks(shares) if check.gadget == gadget]
    return ["; ".join(Verifier(image, shares, c, names).run().failure) for c in chosen]


# `weakest` is the first model that sees it.
@pytest.mark.parametrize(
    ("old", "new", "shares", "gadget", "weakest", "report"),
    [
        pytest.param(
            "    eor lr, lr, c_1\n    and",
            "    eor lr, c_0, c_1\n    eor lr, lr, r12\n    and",
            *(2, "and", "value", "of lr at mqt_kernel_and"),
            id="recombination",
        ),
        pytest.param(
            "ldr \\reg, [\\masks, #4 * (MQT_PAIRS(",
            "ldr \\reg, [\\masks, #0 * (MQT_PAIRS(",
            *(3, "carry", "value", "mqt_kernel_carry"),
            id="reused-mask",
        ),
        pytest.param(
            "    CLEAR r7, r6\n",
            "",
            *(3, "and", "transition", "mqt_kernel_and"),
            id="no-register-clear",
        ),
        pytest.param(
            "    str r12, [sp]\n    CLEAR r4, r5\n",
            "    CLEAR r4, r5\n",
            *(3, "and", "transition", "a separate store bus"),
            id="no-bus-clear",
        ),
        pytest.param(
            "    mov half, r0\n    ldr mask, [sp]\n",
            "    mov half, r0\n",
            *(3, "merge", "transition", "mqt_kernel_merge3"),
            id="no-clear-between-masks",
        ),
        pytest.param(
            "    ldr a_u, [sp]\n",
            "",
            *(3, "carry", "transition", "mqt_kernel_carry"),
            id="no-clear-between-shares",
        ),
        pytest.param(
            "    ZERO_SHARE eors, eors\n",
            "",
            *(4, "unmask", "value", "mqt_kernel_unmask"),
            id="no-refresh-before-unmask",
        ),
        pytest.param(
            "    eors r6, r7\n    ands r6, r4\n",
            "    cmp r6, #0\n beq 9f\n nop\n9: eors r6, r7\n    ands r6, r4\n",
            *(3, "and", "value", "depends on the data at mqt_kernel_and"),
            id="branch",
        ),
        pytest.param(
            "    eor lr, c_0, r12\n    BREAK\n    .if",
            "    eor lr, c_0, r12\n    .if",
            *(2, "carry", "pipeline", "latch"),
            id="no-break",
        ),
        pytest.param(
            "    eors r7, r6\n    eors r5, r7\n",
            "    eors r6, r7\n    eors r5, r6\n",
            *(3, "and", "pipeline", "operand latch A"),
            id="swapped-operands",
        ),
        pytest.param(
            "r7                          /* ~a & r */\n    x_1 .req r8",
            "r8\n    x_1 .req r7",
            *(2, "carry", "strict", "against its neighbour"),
            id="neighbours",
        ),
    ],
)
def test_a_planted_fault_is_found(tree, old, new, shares, gadget, weakest, report):
    (file,) = (each for each in (*KERNELS, CHAINS) if old in (SOURCE_TREE / each).read_text())
    image = planted_image(tree, shares, {file: [(old, new)]})
    names = list(models.MODELS)
    weaker = names[: names.index(weakest)]
    assert all(report in failure for failure in failures(image, shares, gadget, [*weaker, weakest]))
    assert not weaker or not any(failures(image, shares, gadget, weaker))


@pytest.mark.parametrize("shares", [3, pytest.param(4, marks=pytest.mark.wide)])
def test_the_chains_of_five_shares_and_more(tree, shares):
    image = planted_image(tree, shares, {CHAINS: PARKING})
    for gadget in ("add", "merge", "carry"):
        assert not any(failures(image, shares, gadget, ["value", "transition", "pipeline"]))


def test_faults_in_parking_are_found(tree):
    no_wipe = ("    str r12, [sp, #offset]\n", "")
    image = planted_image(tree, 3, {CHAINS: PARKING, KERNELS[0]: [no_wipe]})
    found = failures(image, 3, "merge", ["value", "transition"])
    assert all("data is left for a memory cell" in failure for failure in found)

    mask_on_the_bus = ("    ldr a_u, [sp, #4]\n    ldr mask, [sp]\n", "")
    late_clear = ("    mov next, r0\n", "    mov next, r0\n ldr a_u, [sp]\n ldr mask, [sp]\n")
    image = planted_image(tree, 3, {CHAINS: [*PARKING, mask_on_the_bus, late_clear]})
    assert any("changing to r11" in each for each in failures(image, 3, "carry", ["transition"]))


def test_a_fault_in_a_step_of_the_prime_conversion_is_found(tree):
    sign = "&job->out->share[u][job->planes - 1]"
    fault = (sign, sign.replace("[u]", "[range.first]"))
    image = planted_image(tree, 3, {"src/gadgets/convert.c": [fault]})
    (check,) = (check for check in checks(3) if check.size == "add q back, shares 1 to 2")
    assert Verifier(image, 3, check, ["value"]).run().failure


def simulates(tables, shown):
    """By the definition: inputs that agree on the shown shares give one distribution."""
    seen = {}
    for row in range(8):
        distribution = Counter(zip(*(table[row] for table in tables), strict=True))
        if seen.setdefault(tuple(row >> u & 1 for u in shown), distribution) != distribution:
            return False
    return True


def holds_by_definition(probes, outputs, notion):
    subsets = list(notions.proper_subsets(3))
    return all(
        any(
            notion.allows(shown, count, observed)
            and simulates([t for p in (*chosen, *(outputs[u] for u in observed)) for t in p], shown)
            for shown in subsets
        )
        for observed in subsets
        for count in range(3 - len(observed))
        for chosen in combinations(probes, count)
    )


@pytest.mark.parametrize("notion", [notions.NI, notions.SNI, notions.PINI], ids=lambda n: n.name)
def test_the_search_agrees_with_the_definitions(notion):
    rows, masks = np.indices((8, 128), np.uint8)
    shares = [rows >> u & 1 for u in range(3)]
    random = [masks >> i & 1 for i in (0, 2, 4, 6)]
    generator = np.random.default_rng(1)

    def wire():
        a, b, c = generator.choice(shares + random, 3)
        return a & b ^ c ^ generator.choice([*random, 0 * a])

    verdicts = Counter()
    for _ in range(60):
        probes = [[wire()], [wire()], [wire(), wire()]]
        outputs = [[share ^ random[u]] for u, share in enumerate(shares)]
        packed = [[list(map(simulation.pack, p)) for p in group] for group in (probes, outputs)]
        operand = [[share[:, 0].astype(np.uint32)] for share in shares]
        circuit = simulation.Circuit(*packed, [operand], [], (2, 8))
        failure, _ = simulation.find_failure(circuit, notion, 3)
        assert (failure is None) == holds_by_definition(probes, outputs, notion)
        verdicts[failure is None] += 1
    assert min(verdicts[True], verdicts[False]) >= 3
