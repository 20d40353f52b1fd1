"""The options of docs/building.md. Each test also shows what goes wrong without its option."""

import re
import subprocess
from io import BytesIO

import pytest
from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile
from toolchains import ARM_GCC, Build, fixed_addresses, make_library, output, readable_code

import c_program
from c_program import ROOT

M4 = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]
SMALL = Build("gcc", "m4-hard", "-O2", "I-pow2", 1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("options")


def run_firmware(build, library, *flags):
    support = ROOT / "tests/c/support"
    program = library.with_name("strict_firmware.elf")
    macro = build.set_name.upper().replace("-", "_")
    output(
        *(ARM_GCC, *M4, "-O2", f"-I{ROOT / 'src'}", f"-DMQT_SET=MQT_SET_{macro}", *flags),
        *(ROOT / "tests/boards/strict_firmware.c", support / "check.c", support / "qemu.S"),
        *(library, "--specs=rdimon.specs", "-Wl,--section-start=.vectors=0", "-o", program),
    )
    command = [*c_program.QEMU, "-semihosting", "-icount", "4", "-kernel", program]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


@pytest.mark.parametrize("set_name", ["p-I", pytest.param("I-pow2", marks=pytest.mark.long)])
def test_no_access_is_unaligned(set_name, folder):
    build = SMALL._replace(set_name=set_name)
    library = make_library(build, folder, "-mno-unaligned-access")
    ran = run_firmware(build, library, "-mno-unaligned-access", "-DTRAP_UNALIGNED")
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_the_trap_catches_the_default_build(folder):
    library = make_library(SMALL, folder)
    ran = run_firmware(SMALL, library, "-mno-unaligned-access", "-DTRAP_UNALIGNED")
    assert ran.returncode != 0
    assert "the processor faulted" in ran.stdout + ran.stderr


@pytest.mark.parametrize(
    ("library_flags", "firmware_flags", "is_safe"),
    [("", [], False), ("", ["-DCLOSED"], True), ("-DMQT_PORTABLE", [], True)],
    ids=["open", "closed", "portable"],
)
def test_r9_is_kept_where_the_manual_says(library_flags, firmware_flags, is_safe, folder):
    library = make_library(SMALL, folder, f"-ffixed-r9 {library_flags}")
    ran = run_firmware(SMALL, library, "-ffixed-r9", "-DWATCH_R9", *firmware_flags)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    ticks, wrong_in_ticks, wrong_in_callbacks = map(int, ran.stdout.split()[-3:])
    assert ticks > 100
    assert (wrong_in_ticks == 0, wrong_in_callbacks) == (is_safe, 0)


@pytest.mark.parametrize("compiler", ["gcc", pytest.param("clang", marks=pytest.mark.long)])
@pytest.mark.parametrize(
    ("flag", "offenders"), [("-mpure-code", readable_code), ("-fPIC", fixed_addresses)]
)
def test_sections_hold_only_what_the_flag_allows(compiler, flag, offenders, folder):
    default = make_library(SMALL, folder)
    assert ".text.mqt_keccak_permute" in offenders(default)
    library = make_library(SMALL._replace(compiler=compiler), folder, flag)
    assert offenders(library) == set()
    ran = run_firmware(SMALL, library, "-Wl,-z,noexecstack")
    assert (ran.returncode, ran.stdout) == (0, run_firmware(SMALL, default).stdout)


def test_a_manual_build_leaves_the_stack_not_executable(tmp_path):
    def stack_is_executable(*more):
        folders = ["src", "src/unmasked", "src/gadgets", "src/masked"]
        assembly = [path for each in folders for path in (ROOT / each).glob("*.S")]
        command = ["cc", f"-I{ROOT / 'src'}", *assembly, *more, "-xc", "-", "-o", tmp_path / "out"]
        subprocess.run(command, input=b"int main(void) {}", capture_output=True, check=True)
        file = ELFFile(BytesIO((tmp_path / "out").read_bytes()))
        return bool(next(file.iter_segments("PT_GNU_STACK"))["p_flags"] & P_FLAGS.PF_X)

    assert not stack_is_executable()
    assert stack_is_executable("-DMQT_ASSEMBLY_H")  # leaves assembly.h out


KERNELS = re.findall(r"#define MQT_HAS_(\w+) MQT_BY_DEFAULT", (ROOT / "src/backend.h").read_text())
PRIME_ONLY = {"SCALE_AND_ROUND"}


@pytest.mark.parametrize(
    "kernels",
    [
        KERNELS[::2],
        KERNELS[1::2],
        *(pytest.param([one], marks=pytest.mark.long) for one in KERNELS),
    ],
    ids="+".join,
)
def test_kernels_can_be_replaced_by_their_twins_one_by_one(folder, kernels):
    def signed_by(library):
        # The two Keccaks put the same masks on other bits, so their keys are split differently.
        ran = run_firmware(SMALL, library, *["-DWITHOUT_SHARES"] * ("KECCAK" in kernels))
        assert ran.returncode == 0
        return ran.stdout

    def own_functions(library):
        listing = output("llvm-nm", "-A", "--defined-only", "--extern-only", library)
        return listing.count("_m4.S.o")

    default = make_library(SMALL, folder)
    mixed = make_library(SMALL, folder, " ".join(f"-DMQT_HAS_{each}=0" for each in kernels))
    assert own_functions(mixed) <= own_functions(default) - len(set(kernels) - PRIME_ONLY)
    assert signed_by(mixed) == signed_by(default)
