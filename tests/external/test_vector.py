"""The vector back ends: the other sets, CMake, and constant time with its planted faults."""

import subprocess

import pytest

import host_programs
from c_program import ROOT, SETS
from grids import sampled
from host_programs import needs
from mqtesla import Config
from mqtesla.timing.native import NativeProgram
from planted import PlantedTree

VECTOR = ["avx2", "avx512"]
# With tests/test_hosts.py, each kind of modulus, length and Gaussian at one width or the other.
SAMPLE = [("I-pow2", "avx512"), ("III", "avx2")]

COUNT = "threshold |= bit & ~mqt_sign_mask(measure(values, threshold | bit, true) - MQT_H);"
BRANCH = (
    "if (measure(values, threshold | bit, true) >= MQT_H) { threshold |= mqt_value_barrier(bit); }"
)
PICK = "mqt_u32s found = mqt_permuted(mqt_load(entries), index);"
LOOKUP = "found[0] = ((const volatile uint32_t *)entries)[index[0] & 7];"
CLEAR = "    clear_registers();\n    for"
CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(user C)
add_subdirectory("{root}" mqtesla)
add_executable(user "{root}/tests/c/host_signatures.c" "{root}/tests/c/support/check.c")
target_include_directories(user PRIVATE "{root}/src")
target_link_libraries(user PRIVATE mqtesla::mqtesla pthread)
"""


EVERY_BUILD = [(name, backend) for name in SETS for backend in VECTOR]


@pytest.mark.parametrize(
    ("set_name", "backend"), sampled(EVERY_BUILD, *SAMPLE, others=pytest.mark.long)
)
def test_a_set_gives_the_bytes_of_the_portable_c(set_name, backend):
    host_programs.check_against_the_portable_c(Config(set_name, 0, backend=backend))
    host_programs.check_known_answers(set_name, backend)


@pytest.mark.long
@pytest.mark.parametrize("backend", VECTOR)
@pytest.mark.parametrize("options", [{"sanitize": True}, {"compiler": "clang"}], ids=str)
def test_sanitizers_and_clang_agree(backend, options):
    host_programs.check_against_the_portable_c(Config("p-I", 0, backend=backend, **options))


def test_cmake_builds_a_back_end_and_gives_its_user_no_flag(tmp_path):
    needs("avx2")
    (tmp_path / "CMakeLists.txt").write_text(CMAKE_PROJECT.format(root=ROOT))
    options = ["-DMQT_ARCH=avx2", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    refused = subprocess.run(["cmake", ".", *options], cwd=tmp_path, capture_output=True, text=True)
    assert "needs MQT_ORDER=0" in refused.stderr
    subprocess.run(["cmake", ".", *options, "-DMQT_ORDER=0"], cwd=tmp_path, check=True)
    subprocess.run(["cmake", "--build", ".", "-j2"], cwd=tmp_path, check=True)
    commands = (tmp_path / "compile_commands.json").read_text().splitlines()
    assert all(("-mavx2" in each) != ("user.dir" in each) for each in commands if " -c " in each)
    printed = subprocess.check_output([tmp_path / "user"], text=True)
    assert printed == host_programs.run(Config("p-I", 0), "host_signatures")


@pytest.mark.parametrize(
    ("set_name", "backend"),
    sampled(EVERY_BUILD, *[("p-I", each) for each in VECTOR], others=pytest.mark.long),
)
def test_timing_finds_nothing(mqtesla, set_name, backend):
    needs(backend)
    shown = mqtesla("timing", "--set", set_name, "--backend", backend, "--native-opt", 2).stdout
    assert "every control was caught" in shown
    assert ("taint" in shown, "trace" in shown) == (backend == "avx2", True)


@pytest.mark.parametrize("backend", VECTOR)
def test_planted_faults_are_found(tmp_path, backend):
    """The key bound branches, the Gaussian looks up, and batches and registers are not wiped."""
    needs(backend)
    with PlantedTree(tmp_path) as tree:
        tree.plant("src/x86/key_bounds.c", (COUNT, BRANCH))
        tree.plant("src/x86/gauss.c", (PICK, PICK + LOOKUP))
        tree.plant("src/x86/sign.c", ("mqt_wipe(&state, sizeof state);", ""))
        tree.plant("src/x86/wipe.c", (CLEAR, "    for"))
        results = list(NativeProgram(Config("p-I", 0, backend=backend), tree.root).examine())
    found = {(each.detector, each.operation): "\n".join(each.findings) for each in results}
    signs = {"trace": ("`j", "`mov"), "taint": ("jump or move", "Use of secret")}
    for detector in ("trace", "taint") if backend == "avx2" else ("trace",):
        branch, address = signs[detector]
        assert branch in found[detector, "import"]
        assert "values_are_bounded" in found[detector, "import"]
        assert address in found[detector, "keygen"]
        assert "gauss" in found[detector, "keygen"]
        assert not found[detector, "sign"]
    assert "of stack" in found["residue", "sign-prepared"]
    assert "vector register" in found["residue", "sign-prepared"]
