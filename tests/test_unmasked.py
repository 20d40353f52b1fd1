"""The unmasked library: its arithmetic, its interface, and what links with it."""

import subprocess
import sys
from pathlib import Path

import pytest

import c_program
from c_program import ROOT, SETS

LINKING = ROOT / "tests/c/linking"
NIST_SOURCES = [
    LINKING / "nist_user.c",
    ROOT / "src/nist/nist_api.c",
    ROOT / "tests/c/support/check.c",
]
INVALID_SIGNATURE = 1


@pytest.mark.parametrize("program", ["test_products", "test_plain_steps", "test_plain_api"])
@pytest.mark.parametrize("set_name", SETS)
def test_c_and_assembly_pass_and_agree(set_name, program):
    assert c_program.run(program, set_name) == c_program.run(program, set_name, qemu=True)


@pytest.mark.parametrize("set_name", ["p-I", "III-size"], ids=["shake128", "shake256"])
def test_y_sampler_refills_after_a_skip(set_name):
    c_program.run("test_y_sampler", set_name)


def test_generated_tables_are_current():
    subprocess.run([sys.executable, ROOT / "tools/generate_tables.py", "--check"], check=True)


def link(program, sources, *flags, library_order=0):
    """Compiles the sources against the p-I library."""
    library = Path(c_program.build("test_wipe", "p-I", library_order)).with_name("libmqtesla.a")
    includes = [f"-I{folder}" for folder in (ROOT / "src", ROOT / "tests/c", LINKING)]
    options = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-fsanitize=address,undefined"]
    command = ["cc", *options, "-fno-sanitize-recover=all", *includes, *flags, *sources, library]
    return subprocess.run([*command, "-o", program], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(("order", "length"), [(0, "unsigned long long"), (1, "size_t")])
def test_nist_interface(tmp_path, order, length):
    flags = [f"-DMQT_ORDER={order}", f"-DMQT_NIST_LENGTH={length}"]
    linked = link(tmp_path / "user", NIST_SOURCES, *flags, library_order=order)
    assert linked.returncode == 0, linked.stderr
    subprocess.run([tmp_path / "user"], check=True)


def test_verifier_links_without_the_signer(tmp_path):
    program = tmp_path / "verifier"
    linked = link(program, [LINKING / "verifier_only.c"], library_order=1)
    assert linked.returncode == 0, linked.stderr
    ran = subprocess.run([program], capture_output=True, check=False)
    assert (ran.returncode, ran.stderr) == (INVALID_SIGNATURE, b"")
    symbols = subprocess.check_output(["nm", program], text=True)
    assert "mqt_verify_digest" in symbols
    for signer_only in ["sign", "key", "entropy", "sample", "sparse", "chacha"]:
        assert f" mqt_{signer_only}" not in symbols


@pytest.mark.parametrize(
    ("flags", "missing"),
    [
        (["-DMQT_ORDER=2"], "mqt_sign__pI_o2"),
        (["-DMQT_ORDER=0", "-DMQT_SET=MQT_SET_III"], "mqt_verify__III"),
    ],
    ids=["order", "set"],
)
def test_another_configuration_fails_to_link(tmp_path, flags, missing):
    linked = link(tmp_path / "user", NIST_SOURCES, *flags)
    assert linked.returncode != 0
    assert missing in linked.stderr
