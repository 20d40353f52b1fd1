"""Other compilers, cores and flags: no warning, no division, and the same results."""

from itertools import cycle, product

import pytest
from toolchains import Build, compiler_command, forbidden, make_library, output, run_with

import c_program
from c_program import ROOT, SETS
from grids import sampled

THIN = [
    Build("clang", "m4-hard", "-O2", "p-I", 1),
    Build("clang", "m4-soft", "-Os", "I-pow2", 2),
    Build("gcc", "m4-soft", "-Os", "p-I", 0),
    Build("gcc", "m4-hard", "-O3", "I-pow2", 1),
    Build("gcc", "m0plus", "-Os", "I-pow2", 1),
    Build("clang", "m3", "-O3", "p-I", 0),
    Build("clang", "rv32", "-Os", "p-III", 1),
]
TOOLCHAINS = [
    *product(["gcc", "clang"], ["m4-hard", "m4-soft", "m3", "m0plus", "host"]),
    ("clang", "rv32"),
]
# Every toolchain at every level, unmasked and masked, while the sets and the orders take turns.
MASKED = [(1, "chacha"), (2, "chacha"), (1, "hardware"), (3, "chacha")]
FULL = [
    Build(*toolchain, level, set_name, *masking)
    for (toolchain, level), set_name, masked in zip(
        product(TOOLCHAINS, ["-Os", "-O2", "-O3"]), cycle(SETS), cycle(MASKED)
    )
    for masking in [(0, "chacha"), masked]
]


@pytest.mark.parametrize(
    "build",
    sampled(dict.fromkeys([*THIN, *FULL]), *THIN, others=pytest.mark.long),
    ids=str,
)
def test_builds_cleanly_and_gives_the_same_results(build, tmp_path):
    library = make_library(build, tmp_path)
    if build.core != "host":
        assert forbidden(library) == set()
    if build.core == "rv32":  # there is no linker for it here
        return
    # A Cortex-M4 also runs the code of an M0+ or M3.
    where = {"qemu": build.core != "host", "FLOAT_ABI": "hard" if "hard" in build.core else "soft"}
    what = (build.set_name, build.order)
    program = "test_masked_sign" if build.order else "test_plain_api"
    expected = c_program.run(program, *what, MASKS=build.masks)
    assert run_with(library, program, *what, MASKS=build.masks, **where) == expected


@pytest.mark.parametrize(
    ("compiler", "core", "division"),
    [
        ("gcc", "m4-soft", "udiv"),
        ("clang", "m3", "udiv"),
        ("gcc", "m0plus", "__aeabi_uidiv"),
        ("clang", "rv32", "divu"),
    ],
)
def test_a_planted_division_and_global_are_found(compiler, core, division, tmp_path):
    planted = "unsigned total; void divide(unsigned by) { total /= by; }"
    command = [*compiler_command(compiler, core).split(), "-O2", "-c", "-xc", "-"]
    output(*command, "-o", tmp_path / "planted.o", input=planted)
    assert forbidden(tmp_path / "planted.o") == {division, "total"}


@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("standard", ["c++11", "c++20", "c99"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_header_stands_alone(compiler, standard, order):
    language = "c++" if "++" in standard else "c"
    flags = [f"-x{language}", f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Wundef"]
    flags += ["-fsyntax-only", f"-DMQT_ORDER={order}", f"-I{ROOT / 'src'}"]
    command = compiler_command(compiler, "m4-soft").split()
    assert output(*command, *flags, "-", input='#include "mqtesla.h"\n') == ""
