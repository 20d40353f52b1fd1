"""`mqtesla sign`."""

import argparse
from pathlib import Path

from mqtesla import files, options
from mqtesla.errors import EXIT_OK, InputError
from mqtesla.sets import SETS, find_set


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    examples = [
        "sign --sk key.sec image.bin -o image.sig",
        "sign --set I-pow2 --order 3 --target qemu --sk key.sec image.bin -o image.sig",
    ]
    parser = options.add_command(commands, "sign", "sign a file", examples)
    parser.add_argument("message", type=Path, help="a file of any size, or - for standard input")
    parser.add_argument("--sk", type=Path, required=True, metavar="FILE", help="the secret key")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="SIG", help="the detached signature"
    )
    parser.add_argument("--force", action="store_true", help="overwrite what looks like a key")
    options.add_shared(parser)
    return parser


def run(args: argparse.Namespace) -> int:
    files.check_distinct({"the secret key": args.sk, "the signature": args.output})
    files.check_distinct({"the message": args.message, "the signature": args.output})
    files.check_output(args.output)
    if not args.force and _has_the_size_of_a_key(args.output):
        raise InputError(f"{args.output} exists and has the size of a key; --force overwrites it")
    parameters = find_set(args.set)
    secret_key = files.read_sized(args.sk, parameters, "secret key")
    digest = parameters.digest(files.read_pieces(args.message))
    with options.open_device(args) as device:
        device.import_key(secret_key)
        signature = device.sign_digest(digest)
        device.forget_key()  # a board would keep it
    files.write(args.output, signature)
    return EXIT_OK


def _has_the_size_of_a_key(path: Path) -> bool:
    sizes = {size for s in SETS.values() for size in (s.secret_key_bytes, s.public_key_bytes)}
    return path.is_file() and path.stat().st_size in sizes
