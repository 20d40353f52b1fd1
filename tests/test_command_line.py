"""keygen, sign and verify as a user runs them, bad input included."""

import os
import select
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from mqtesla import Device, InputError, builder, cli, files
from mqtesla.config import Config

SMALL = ("--set", "I-pow2")
KEYGEN = ("keygen", *SMALL, "--pk", "key.pub", "--sk", "key.sec")
SIGN = ("sign", *SMALL, "--sk", "key.sec", "message", "-o", "message.sig")
VERIFY = ("verify", *SMALL, "--pk", "key.pub", "message", "message.sig")


@pytest.fixture
def folder(tmp_path, small_pair):
    (tmp_path / "key.pub").write_bytes(small_pair.public_key)
    (tmp_path / "key.sec").write_bytes(small_pair.secret_key)
    (tmp_path / "message").write_bytes(b"text")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("target", ["native", "qemu"])
def test_round_trip_of_an_empty_message(mqtesla, tmp_path, target):
    (tmp_path / "message").touch()
    mqtesla(*KEYGEN, "--target", target, umask=0)
    assert (tmp_path / "key.sec").stat().st_mode & 0o777 == 0o600
    mqtesla(*SIGN, "--target", target)
    assert mqtesla(*VERIFY, "--target", target).stdout == "valid\n"
    (tmp_path / "message").write_bytes(b"\0")
    assert mqtesla(*VERIFY, "--target", target, status=1).stdout == "invalid\n"


def test_a_message_can_come_on_standard_input(mqtesla, folder):
    mqtesla("sign", *SMALL, "--sk", "key.sec", "-", "-o", "message.sig", input="text")
    mqtesla(*VERIFY)


def test_a_gibibyte_is_signed_in_constant_memory(mqtesla, folder):
    os.truncate(folder / "message", 1 << 30)
    builder.build(Config("I-pow2"))
    watcher = (
        "import sys; from mqtesla.cli import main; assert main(sys.argv[1:]) == 0;"
        "print(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0])"
    )
    peak_kib = subprocess.check_output([sys.executable, "-c", watcher, *SIGN], cwd=folder)
    assert int(peak_kib) < 100 << 10
    mqtesla(*VERIFY)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (KEYGEN, "key.sec exists; --force overwrites it"),
        ((*KEYGEN, "--sk", "new"), "key.pub exists"),
        ((*KEYGEN, "--pk", "same", "--sk", "./same"), "both the public key and the secret key"),
        ((*KEYGEN, "--force", "--pk", "nowhere/key"), "there is no folder nowhere"),
        ((*KEYGEN, "--force", "--pk", "."), "it is a folder"),
        ((*SIGN, "-o", "key.sec", "--force"), "both the secret key and the signature"),
        ((*SIGN, "-o", "message"), "both the message and the signature"),
        ((*SIGN, "-o", "key.pub"), "has the size of a key"),
        ((*SIGN, "-o", "-"), "name a file, or /dev/stdout"),
        ((*SIGN, "-o", "x" * 300), "File name too long"),
        (("kat", "-o", "key.sec"), "key.sec looks like a key"),
        (("bench", "--csv", "key.pub"), "key.pub looks like a key"),
        ((*SIGN, "--sk", "missing"), "cannot read missing: No such file"),
        ((*SIGN, "--sk", "/dev/zero"), "too large"),
        ((*SIGN, "--sk", "key.pub"), "has 1216; that is the size of a public key of set I-pow2"),
        ((*SIGN, "--set", "p-I"), "p-I has 5224; that is the size of a secret key of set I-pow2"),
        ((*SIGN, "--set", "V"), "I-pow2, III-pow2, I, III, III-size, p-I, p-III"),
        ((*SIGN, "--order", "8"), "0, 1, 2, 3, 4, 5, 6, 7"),
        ((*SIGN, "--board", "cw308-stm32f4"), "target native runs native, not cw308"),
        ((*SIGN, "--clock", "24"), "native has no clock to set"),
        ((*SIGN, "--cc", " "), "the compiler's name is empty"),
        ((*SIGN, "--port", "anything"), "--port goes with --target board"),
        ((*VERIFY[:-1], "message"), "message has 4 bytes, but a signature of set I-pow2 has 1376"),
    ],
)
def test_bad_input_names_the_cause_and_changes_nothing(mqtesla, folder, arguments, complaint):
    before = contents(folder)
    assert complaint in mqtesla(*arguments, status=2).stderr
    assert contents(folder) == before


def test_a_swapped_message_and_signature_are_noticed(mqtesla, folder):
    (folder / "message.sig").write_bytes(bytes(1376))
    assert "Swapped?" in mqtesla(*VERIFY[:-2], "message.sig", "message", status=2).stderr


def test_an_old_result_of_the_size_of_a_key_may_be_replaced(folder, small_pair):
    (folder / "old.json").write_text("{}".ljust(len(small_pair.secret_key)))
    assert files.has_the_size_of_a_key(folder / "old.json")
    files.check_result_output(folder / "old.json")


def test_a_key_outside_the_bounds_is_refused(mqtesla, folder):
    (folder / "key.sec").write_bytes(b"\x7f" * 1216)
    assert "outside the bounds" in mqtesla(*SIGN, status=2).stderr
    assert not (folder / "message.sig").exists()


def test_force_replaces_a_key_and_its_mode(mqtesla, folder, small_pair):
    (folder / "key.sec").chmod(0o644)
    mqtesla(*KEYGEN, "--force")
    assert (folder / "key.sec").read_bytes() != small_pair.secret_key
    assert (folder / "key.sec").stat().st_mode & 0o777 == 0o600


def test_a_full_disk_leaves_the_old_file(folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = contents(folder)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        files.write(folder / "key.sec", b"new", secret=True)
    assert contents(folder) == before


def test_a_missing_tool_is_named(mqtesla):
    ran = mqtesla(*KEYGEN, "--target", "qemu", status=3, env={**os.environ, "PATH": "/nonexistent"})
    assert "apt-get install gcc-arm-none-eabi" in ran.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_qemu_and_leaves_no_file(tmp_path, ending):
    command = [sys.executable, "-m", "mqtesla", "kat", *SMALL, "--target", "qemu", "-o", "x.rsp"]
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal
    ) as tool:
        qemu = child_named(tool, "qemu")
        time.sleep(0.3)
        tool.send_signal(ending)
        assert tool.communicate(timeout=30)[1] == "mqtesla: interrupted\n"
    assert tool.returncode == cli.EXIT_INTERRUPTED
    assert not qemu.exists()
    assert contents(tmp_path) == {}


INTERRUPTED_AT_AN_IMPORT = """
import runpy, signal, sys

def interrupt(event, arguments):
    if event == "import" and arguments[0] not in ("mqtesla", "mqtesla.cli"):
        if sys.argv[1] in (arguments[0], "the first"):
            signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
runpy.run_module("mqtesla", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["the first", "filelock", "rich.console"])
def test_an_interrupt_during_imports_is_quiet(module):
    command = [sys.executable, "-c", INTERRUPTED_AT_AN_IMPORT, module]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.stderr, ran.returncode) == ("mqtesla: interrupted\n", cli.EXIT_INTERRUPTED)


@pytest.mark.parametrize("target", ["native", "qemu"])
def test_the_firmware_ends_with_a_killed_tool(target):
    script = (
        "import sys; from mqtesla import Config, Device;"
        "device = Device.open(Config('I-pow2'), sys.argv[1]);"
        "print(device.link.process.pid, flush=True); input()"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", script, target], stdin=pipe, stdout=pipe) as tool:
        firmware = os.pidfd_open(int(tool.stdout.readline()))
        try:
            # As if busy or hung: an idle native firmware would notice that its input closes.
            signal.pidfd_send_signal(firmware, signal.SIGSTOP)
            tool.kill()
            assert select.select([firmware], [], [], 60)[0], "the firmware stayed behind"
        finally:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(firmware, signal.SIGKILL)
            os.close(firmware)


def test_the_firmware_outlives_the_thread_that_started_it():
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(Device.open, Config("I-pow2"))
    with opening.result() as device:
        device.keygen()
    assert device.link.process.returncode == -signal.SIGKILL


def child_named(parent, prefix):
    while parent.poll() is None:
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):  # it has just ended
                text = status.read_text()
                if text.startswith(f"Name:\t{prefix}") and f"PPid:\t{parent.pid}\n" in text:
                    return status.parent
        time.sleep(0.1)
    pytest.fail(f"{prefix} never started")


def test_every_example_in_the_help_parses(mqtesla):
    assert mqtesla("--version").stdout.startswith("mqtesla 0.")
    parser = cli.make_parser([])
    commands = parser._subparsers._group_actions[0].choices.values()
    for each in (parser, *commands):
        lines = [line.split() for line in each.format_help().partition("examples:")[2].splitlines()]
        examples = [words[1:] for words in lines if words[:1] == ["mqtesla"]]
        assert examples, each.prog
        for example in examples:
            assert "--help" in example or parser.parse_args(example).run
