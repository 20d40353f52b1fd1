"""mqtesla serve"""

import argparse
from contextlib import closing, suppress

from mqtesla import builder, options
from mqtesla.config import BUILDS
from mqtesla.errors import EXIT_OK
from mqtesla.sim.boards import BOARDS
from mqtesla.sim.link import power_up
from mqtesla.sim.terminal import Terminal


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = options.add_command(
        commands,
        "serve",
        "run a virtual board on a pseudo-terminal, and print its path",
        ["serve --board cw308-stm32f4 --set I-pow2 --order 1"],
    )
    options.add_set_and_order(parser)
    parser.add_argument(
        "--board", choices=BOARDS, default="stm32f4discovery", help="default: %(default)s"
    )
    parser.add_argument("--kind", choices=BUILDS, default="release", help="default: %(default)s")
    options.add_build(parser)
    return parser


def run(args: argparse.Namespace) -> int:
    machine = power_up(builder.build(options.config_from(args, build=args.kind, board=args.board)))
    with closing(Terminal()) as terminal, suppress(KeyboardInterrupt):
        terminal.serve_a_while(machine)
        print(terminal.path, flush=True)
        while True:
            terminal.serve_a_while(machine)
    return EXIT_OK
