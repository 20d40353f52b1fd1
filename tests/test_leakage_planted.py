"""The detectors and tracers of `mqtesla leakage`, on a copy of the sources with faults in it."""

import itertools
import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path

import capstone
import numpy as np
import pytest
import unicorn

from mqtesla.config import Config
from mqtesla.errors import EXIT_FAILURE, EXIT_NEGATIVE, ToolError
from mqtesla.leakage import image as images
from mqtesla.leakage import models, report, session
from mqtesla.leakage.assessment import assess
from mqtesla.leakage.engine import bindings
from mqtesla.leakage.engine.constants import LANES, C
from mqtesla.leakage.engine.inputs import draw_inputs
from mqtesla.leakage.engine.reference import Reference
from mqtesla.leakage.engine.tracers import LockstepTracer, UnicornTracer
from mqtesla.leakage.fingerprint import fingerprint
from mqtesla.leakage.settings import Settings
from planted import PlantedTree

ABS_START = "void mqt_sec_abs(mqt_planes x, unsigned planes, mqt_gadgets *gadgets) {\n"
RECOMBINATION = "    gadgets->spare.share[0][31] = x.first[0] ^ x.first[MQT_MAX_PLANES];\n"
COPY_END = "        *out++ = *in++;\n        KEEP_LOOP();\n    }\n"
AND_CALL = "mqt_kernel_and(z.first, x.first, y.first, "
EDITS = {
    "src/gadgets/boolean.c": [
        (ABS_START, ABS_START + RECOMBINATION),
        (AND_CALL + "masks", AND_CALL + "mqt_planes_share(y, 1)"),
    ],
    "src/gadgets/sharewise.c": [(COPY_END + "    mqt_end_share();\n", COPY_END)],
    "src/gadgets/key_storing.h": [("    mqt_wipe(share, MQT_STORED_SHARE_BYTES);\n", "")],
    "platform/checks/cases/catalogue.c": [
        ("&gadget_cases,", "&gadget_cases, &tracer_cases,"),
        ("\nstatic", "\nextern const case_group tracer_cases;\nstatic"),
    ],
}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    with PlantedTree(tmp_path_factory.mktemp("planted")) as tree:
        cases = tree.root / "platform/checks/cases"
        shutil.copytree(Path(__file__).parent / "leakage", cases, dirs_exist_ok=True)
        for file, replacements in EDITS.items():
            tree.plant(file, *replacements, once=True)
        yield tree.root


@pytest.fixture(scope="module")
def image(sources):
    return images.build(Config("I-pow2", 1, images.BOARD), sources)


def result_of(image, name, **settings):
    (case,) = session.named(image, [name])
    return assess(image, case, Settings(2000, **settings))


def source_text(sources, place):
    name, line = place.source.split(":")
    return (sources / name).read_text().splitlines(keepends=True)[int(line) - 1]


def test_a_recombination_is_caught_on_its_line(image, sources):
    result = result_of(image, "AbsVal")
    assert report.exit_code([result]) == EXIT_NEGATIVE
    (place,) = next(leak for leak in result.leaks if leak.model == "value").places
    assert place.function == "mqt_sec_abs"
    assert place.instruction.startswith("eor")
    assert source_text(sources, place) == RECOMBINATION


def test_a_dropped_register_clear_is_caught_by_transitions_alone(image, sources):
    result = result_of(image, "Copy")
    assert result.models["value"].over_threshold == 0
    (place,) = next(leak for leak in result.leaks if "register" in leak.places[0].what).places
    assert place.function == "mqt_share_copy"
    assert place.instruction.startswith("ldr")
    assert source_text(sources, place) in COPY_END


def test_a_share_used_as_a_mask_is_caught_in_its_kernel(image):
    result = result_of(image, "SecAnd")
    assert result.models["value"].over_threshold > 0
    (place,) = result.leaks[0].places
    assert place.function == "mqt_kernel_and"
    assert place.source.startswith("src/gadgets/kernels_m4.S:")


def test_masks_that_are_handed_out_twice_are_caught_in_a_kernel(tmp_path):
    with PlantedTree(tmp_path) as tree:
        reuse = (
            "masks->end -= (uint32_t)count;\n    return masks->pool + masks->end;",
            "return masks->pool;",
        )
        tree.plant("src/gadgets/masks.c", reuse)
        reusing = images.build(Config("I-pow2", 1, images.BOARD), tree.root)
        result = result_of(reusing, "AllLanes")  # each of its ANDs feeds the next
    assert result.models["value"].over_threshold > 0
    (place,) = result.leaks[0].places
    assert place.function == "mqt_kernel_and"


def test_a_stored_share_that_overwrites_another_is_caught(image):
    (case,) = session.named(image, ["KeyStore"])
    result = assess(image, case, Settings(256))
    assert result.models["value"].over_threshold == 0
    assert any("memory" in leak.places[0].what for leak in result.leaks)


def test_what_no_fault_touches_still_passes(image):
    assert result_of(image, "SecAdd").verdict == "pass"


def test_a_fingerprint_changes_with_the_code_that_runs_and_with_no_other(image):
    sound = images.build(Config("I-pow2", 1, images.BOARD))
    assert sound.elf["mqt_kernel_add2"].address != image.elf["mqt_kernel_add2"].address
    for name, is_touched in {"ShortAdd": False, "ShortAnd": True, "Copy": True}.items():
        before, after = (fingerprint(i, *session.named(i, [name])) for i in (sound, image))
        assert (before != after) == is_touched


def test_a_fingerprint_ignores_where_the_generators_constants_lie(image):
    moved = images.Image(image.path)
    texts = image.instructions.items()
    moved.instructions = {pc: text.replace("movw lr, #0x", "movw lr, #0x1") for pc, text in texts}
    assert moved.instructions != image.instructions
    before, after = (fingerprint(i, *session.named(i, ["SecAdd"])) for i in (image, moved))
    assert before == after


def test_a_fingerprint_sees_an_instruction_that_writes_no_register(image):
    other = images.Image(image.path)
    other.instructions = {pc: text.replace("cmp", "nop") for pc, text in image.instructions.items()}
    before, after = (fingerprint(i, *session.named(i, ["ShortAdd"])) for i in (image, other))
    assert before != after


@pytest.mark.parametrize(
    ("name", "instruction"), [("branch_on_input", "cbz"), ("index_by_input", "ldrb r2")]
)
def test_a_secret_branch_or_address_is_a_leak(image, name, instruction):
    (leak,) = result_of(image, name).leaks
    assert leak.model == "constant time"
    assert leak.places[0].function == name
    assert leak.places[0].instruction.startswith(instruction)


def test_an_unmodelled_instruction_is_refused(image):
    with pytest.raises(ToolError, match=r"svc.*do not model"):
        result_of(image, "unmodelled_instruction")


def test_a_case_that_does_nothing_fails_its_controls(image):
    result = result_of(image, "do_nothing")
    assert result.failed_controls == ["the result is correct", "masks off leaks"]
    assert report.exit_code([result]) == EXIT_FAILURE


def test_a_misread_instruction_fails_the_tracers_controls(image):
    misread = images.Image(image.path)
    kernel = image.elf["mqt_kernel_add2"]
    for op in misread.ops[kernel.address // 2 : (kernel.address + kernel.size) // 2]:
        if op.kind == C["OP_BIC"]:
            op.kind = C["OP_ORN"]
    failed = result_of(misread, "ShortAdd").failed_controls
    assert {"traced and untraced runs agree", "both tracers give the same samples"} <= set(failed)


@pytest.fixture(params=["native", "portable"])
def host_instructions(request, monkeypatch):
    if request.param == "portable":
        monkeypatch.setattr(bindings, "COMPILER_FLAGS", ("-O1",))
    bindings.library.cache_clear()
    yield
    bindings.library.cache_clear()


@pytest.mark.usefixtures("host_instructions")
@pytest.mark.parametrize("group", ["random", "zeros", "ones"])
def test_lockstep_equals_unicorn_on_every_instruction(image, group):
    (case,) = session.named(image, ["every_instruction"])
    inputs = draw_inputs(group, LANES, seed=5)
    reference = Reference(image)
    reference.prepare(case, inputs[0])
    plan = reference.plan(case, C["DETAIL_STRICT"])
    first = reference.trace(plan)
    executed = {image.ops[pc // 2].kind for pc in first.sites["pc"]}
    assert executed >= set(range(C["OP_LOAD"], C["OP_BORROWED"] + 1))
    assert set(first.sites["kind"].tolist()) == set(models.DESCRIPTIONS)

    expected = UnicornTracer(image, case, plan).rows(
        inputs[: LANES if group == "random" else 1], first
    )
    sums = np.zeros(len(first.samples), np.uint64)
    with closing(LockstepTracer(image, case, plan)) as lockstep:
        rows = lockstep.rows(inputs, first)
        lockstep.accumulate(inputs, first, sums)
    wrong = first.sites["pc"][(rows != expected).any(axis=0)]
    assert [image.instructions[pc] for pc in wrong[:5]] == []
    wide = rows.astype(np.uint64)
    assert np.array_equal(sums, wide.sum(axis=0) + ((wide * wide).sum(axis=0) << np.uint64(32)))


def plainly_hooked(reference, case):
    """Each instruction's non-zero leakage, from Unicorn's own memory hooks and all registers."""
    engine, steps, bus = reference.engine, [], {"one": 0, "load": 0, "store": 0, "last": "load"}
    names = [f"R{number}" for number in range(13)] + ["SP", "LR"]
    names += [f"S{number}" for number in range(32)]
    registers = [getattr(unicorn.arm_const, f"UC_ARM_REG_{name}") for name in names]

    def on_code(_engine, pc, _size, _context):
        steps.append((pc, [engine.reg_read(register) for register in registers], []))

    def on_memory(_engine, access, address, size, value, _context):
        way = "store" if access == unicorn.UC_MEM_WRITE else "load"
        cell = int.from_bytes(engine.mem_read(address, size), "little")
        word = value % 256**size if way == "store" else cell
        found = steps[-1][2]
        found.append(("BUS", word ^ bus["one"]))
        if way != bus["last"]:
            found.append((f"{way.upper()}_BUS", word ^ bus[way]))
        if way == "store":
            found += [("STORED", word), ("CELL", word ^ cell)]
        bus.update({"one": word, way: word, "last": way})

    engine.hook_add(unicorn.UC_HOOK_CODE, on_code)
    engine.hook_add(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, on_memory)
    engine.ctl_flush_tb()
    reference.run(case)
    on_code(engine, 0, 0, None)

    disassembler = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB)
    disassembler.detail = True
    for (pc, before, found), (_, after, _) in itertools.pairwise(steps):
        instruction = next(disassembler.disasm(reference.image.flash[pc : pc + 4], pc))
        moves_base = instruction.writeback or instruction.mnemonic.startswith(("push", "pop"))
        for old, new in zip(before, after, strict=True):
            is_address = moves_base and old >> 22 == new >> 22 == C["RAM_START"] >> 22
            if old != new and not is_address:
                found += [("REGISTER", new), ("OVERWRITE", old ^ new)]
        yield from ((pc, C[f"SAMPLE_{kind}"], bits.bit_count()) for kind, bits in found if bits)


@pytest.mark.parametrize("name", ["ShortAdd", "MaskedRS"])
def test_the_tracer_misses_nothing_that_plain_hooks_see(image, name):
    (case,) = session.named(image, [name])
    inputs = draw_inputs("random", 1, seed=3)
    reference = Reference(image)
    reference.prepare(case, inputs[0])
    trace = reference.trace(reference.plan(case, C["DETAIL_REGISTERS"]), size=100)
    ours = Counter(
        zip(
            *(part.tolist() for part in (trace.sites["pc"], trace.sites["kind"], trace.samples)),
            strict=True,
        )
    )
    reference.prepare(case, inputs[0])
    plain = Counter(plainly_hooked(reference, case))
    assert plain.total() > trace.instructions
    assert not plain - ours
    on_the_bus = [sample for sample in ours - plain if sample[2] and sample[1] >= C["SAMPLE_CELL"]]
    assert on_the_bus == []
