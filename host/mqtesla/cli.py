"""The `mqtesla` command. It imports inside `main`, where Ctrl-C is caught."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse

EXIT_INTERRUPTED = 130

EPILOG = """\
examples:
  mqtesla bench --sets I-pow2 --orders 0-3
  mqtesla keygen --pk key.pub --sk key.sec
  mqtesla sign --order 2 --sk key.sec image.bin -o image.sig
  mqtesla verify --pk key.pub image.bin image.sig
  mqtesla sign --help

exit status: 0 success, 1 negative verdict, 2 bad usage or input, 3 tool or target failed"""


def make_parser(argv: list[str]) -> "argparse.ArgumentParser":
    import argparse
    import importlib
    import pkgutil
    from importlib.metadata import version

    from mqtesla import commands

    parser = argparse.ArgumentParser(
        prog="mqtesla",
        description="Build, run and measure masked qTESLA for Cortex-M4.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--version", action="version", version=f"mqtesla {version('masked-qtesla')}"
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    # Some commands import large libraries, so load only the one that was asked for.
    if argv and argv[0] in (*names, "--version"):
        names = [name for name in names if name == argv[0]]
    for name in names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        module.add_parser(subparsers).set_defaults(run=module.run)
    return parser


def main(argv: list[str] | None = None) -> int:
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        print("mqtesla: interrupted", file=sys.stderr)
        return EXIT_INTERRUPTED


def _run(argv: list[str]) -> int:
    import signal

    from mqtesla.errors import EXIT_FAILURE, MqteslaError

    args = make_parser(argv).parse_args(argv)
    # Unwind as for Ctrl-C, so that emulators are stopped and temporary files removed.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) == signal.SIG_DFL:  # not under nohup
            signal.signal(ending, signal.default_int_handler)
    try:
        return int(args.run(args))
    except (MqteslaError, OSError) as error:
        print(f"mqtesla: {error}", file=sys.stderr)
        return error.exit_code if isinstance(error, MqteslaError) else EXIT_FAILURE
