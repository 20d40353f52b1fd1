"""The pipeline's models: against a plain statement of them, and on faults that only they see."""

from collections import Counter

import capstone
import pytest
import unicorn
from capstone import arm

from mqtesla.config import Config
from mqtesla.leakage import image as images
from mqtesla.leakage import models, session
from mqtesla.leakage.assessment import assess
from mqtesla.leakage.engine.constants import C
from mqtesla.leakage.engine.inputs import draw_inputs
from mqtesla.leakage.engine.reference import Reference
from mqtesla.leakage.settings import Settings
from planted import PlantedTree

CONFIG = Config("I-pow2", 1, images.BOARD)
EVERY_MODEL = tuple(models.MODELS)


def steps_in(function, reference, case):
    """Each instruction of the function that runs, with the registers before and after it."""
    names = [f"r{number}" for number in range(13)] + ["sp", "lr"]
    ids = [getattr(unicorn.arm_const, f"UC_ARM_REG_{name.upper()}") for name in names]
    seen = []

    def on_code(engine, pc, _size, _context):
        seen.append((pc, dict(zip(names, map(engine.reg_read, ids), strict=True))))

    reference.engine.hook_add(unicorn.UC_HOOK_CODE, on_code)
    reference.engine.ctl_flush_tb()
    reference.run(case)
    disassembler = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB)
    disassembler.syntax, disassembler.detail = capstone.CS_OPT_SYNTAX_NOREGNAME, True
    for (pc, before), (_, after) in zip(seen, seen[1:], strict=False):  # noqa: RUF007
        if reference.image.function(pc) == function:
            yield next(disassembler.disasm(reference.image.flash[pc : pc + 4], pc)), before, after


def ports(instruction):
    """Whether it is the ALU's, its register for A and for B, and the one that it writes."""
    name = instruction.mnemonic.removesuffix(".w")
    registers = [
        instruction.reg_name(o.reg if o.type == arm.ARM_OP_REG else o.mem.base)
        for o in instruction.operands
        if o.type != arm.ARM_OP_IMM
    ]
    return {
        "ldr": lambda d, n: (False, n, None, d),
        "str": lambda t, n: (False, n, t, None),
        "cmp": lambda n, m: (True, n, m, None),
        "bne": lambda: (False, None, None, None),
        "beq": lambda: (False, None, None, None),
    }.get(name, lambda d, n, m: (True, n, m, d))(*registers)


def plain_model(steps):
    """Every element in full, from the table of docs/leakage.md. Yields each change's weight."""
    state, stale = Counter(), {}
    for instruction, before, after in steps:
        is_alu, a, b, written = ports(instruction)
        old = state.copy()
        new = {name: before[r] for name, r in (("A", a), ("B", b)) if r}
        changes = {f"CROSS_{x}": new[x] ^ old[f"HELD_{y}"] for x, y in ("AB", "BA") if x in new}
        for name, register in (("A", a), ("B", b)):
            if register:
                state[f"PORT_{name}"] = stale.get(register, before[register])
                if is_alu:
                    state[f"ALU_ONLY_{name}"] = before[register]
        if is_alu:
            new["RESULT"] = after[written] if written else (before[a] - before[b]) % 2**32
        for name in ("A", "B", "RESULT"):
            state[f"HELD_{name}"] = new.get(name, old[f"HELD_{name}"])
            state[f"ADJACENT_{name}"] = new.get(name, 0)
        if written not in (None, "r12", "lr"):
            changes["NEIGHBOUR"] = after[written] ^ before[f"r{int(written[1:]) ^ 1}"]
        stale = {written: before[written]} if written else {}
        changes |= {name: state[name] ^ old[name] for name in state}
        yield instruction.address, {name: bits.bit_count() for name, bits in changes.items()}


def test_the_tracer_gives_every_change_of_the_plain_model():
    image = images.build(CONFIG)
    (case,) = session.named(image, ["SecAdd"])
    (inputs,) = draw_inputs("random", 1, seed=3)
    reference = Reference(image)
    reference.prepare(case, inputs)
    trace = reference.trace(reference.plan(case, C["DETAIL_STRICT"]))
    reference.prepare(case, inputs)
    steps = list(steps_in("mqt_kernel_add2", reference, case))
    runs = Counter(instruction.address for instruction, _, _ in steps)
    loop = [step for step in steps if runs[step[0].address] > 1]
    length = len({instruction.address for instruction, _, _ in loop})

    ours = {}
    for (pc, _, kind, *_), weight in zip(trace.sites.tolist(), trace.samples.tolist(), strict=True):
        ours.setdefault((pc, kind), []).append(weight)
    plain = {}
    for pc, changes in list(plain_model(loop))[length:]:  # the first round fills the latches
        for name, weight in changes.items():
            plain.setdefault((pc, name), []).append(weight)
    compared = set()
    for (pc, name), weights in plain.items():
        found = ours.get((pc, C[f"SAMPLE_{name}"]))
        if found is not None and len(found) >= len(weights):
            compared.add(name)
            assert found[-len(weights) :] == weights, (image.instructions[pc], name)
        elif any(weights):  # a variant is left out only where it equals the held latch
            assert weights == plain[pc, f"HELD_{name.split('_')[-1]}"], (
                image.instructions[pc],
                name,
            )
    assert len(compared) == 13


@pytest.fixture
def tree(tmp_path):
    with PlantedTree(tmp_path) as tree:
        yield tree


def result_of(tree, name, settings, order=1):
    image = images.build(Config("I-pow2", order, images.BOARD), tree.root)
    result = assess(image, *session.named(image, [name]), settings)
    assert result.failed_controls == []
    return result


def leaking_models(result):
    return {name for name, model in result.models.items() if model.over_threshold}


def test_faults_that_only_the_pipeline_shows(tree):
    kernels, clear = "src/gadgets/kernels_two_m4.h", "orr lr, r0, r0, lsl #1"
    tree.plant(
        kernels,
        ("    and c_1, a_1, lr\n    BREAK\n", "    and c_1, a_1, lr\n"),
        ("    bic \\c, \\x, lr\n    BREAK\n", "    bic \\c, \\x, lr\n    push {r0}\n pop {r0}\n"),
        once=True,
    )
    tree.plant("src/gadgets/end_share_m4.h", (clear, "orr lr, r0, r0"), once=True)
    settings = Settings(2000, models=EVERY_MODEL)

    no_break = result_of(tree, "ShortAnd", settings)
    assert leaking_models(no_break) == {"pipeline"}
    assert no_break.leaks[0].places[0].function == "mqt_kernel_and"

    # A store in place of a BREAK clears the operand latches, unless only the ALU uses them.
    store = result_of(tree, "ShortCompare", settings)
    assert leaking_models(store) == {"strict"}
    assert "only the ALU" in store.leaks[0].places[0].what

    shifter = result_of(tree, "AllLanes", settings)
    assert any("shifter" in leak.places[0].what for leak in shifter.leaks)


def test_a_byte_that_brings_two_shares_onto_the_bus_is_caught(tree):
    start = "void mqt_sec_abs(mqt_planes x, unsigned planes, mqt_gadgets *gadgets) {\n"
    # Different bytes of the two shares: the bytes are independent, and the whole words are not.
    loads = "".join(f"    (void)((volatile uint8_t *)x.first)[{at}];\n" for at in (0, 129))
    tree.plant("src/gadgets/boolean.c", (start, start + loads), once=True)
    result = result_of(tree, "AbsVal", Settings(2000))
    assert leaking_models(result) == {"pipeline"}
    assert "whole words" in result.leaks[0].places[0].what


def test_neighbouring_masks_that_are_stored_back_to_back_are_caught(tree):
    tree.plant("src/gadgets/chacha_m4.S", ("APART, MQT_SHARES > 2", "APART, 0"), once=True)
    settings = Settings(2000, bivariate=True, models=("transition",))
    result = result_of(tree, "FreshAnd", settings, order=2)
    assert leaking_models(result) == {"transition"}
    functions = {place.function for place in result.leaks[0].places}
    assert functions == {"mqt_chacha8_blocks", "mqt_kernel_and"}
