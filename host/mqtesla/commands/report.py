"""`mqtesla report`."""

import argparse
from contextlib import ExitStack
from pathlib import Path

from mqtesla import files, options
from mqtesla.errors import EXIT_OK, InputError

EXAMPLES = [
    "report bench.json -o report.html",
    "report sim.json board.json campaign/*.json -o report.html --files figures",
]


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    summary = "make one page of tables and plots from saved results"
    parser = options.add_command(commands, "report", summary, EXAMPLES)
    add = parser.add_argument
    add(
        "results",
        nargs="+",
        type=Path,
        metavar="RESULTS.json",
        help="from `bench --json` or `leakage --json`",
    )
    add(
        "-o",
        "--output",
        type=Path,
        default="report.html",
        metavar="FILE",
        help="the page (default: %(default)s)",
    )
    add(
        "--files",
        type=Path,
        metavar="FOLDER",
        help="also write each table as .md and .tex, and each plot as .svg",
    )
    return parser


def run(args: argparse.Namespace) -> int:
    if args.output.suffix.lower() == ".json":
        raise InputError(f"-o names the page, and {args.output} looks like a file of results")
    if args.files and args.files.exists() and not args.files.is_dir():
        raise InputError(f"--files needs a folder, and {args.files} is not one")
    files.check_result_output(args.output)
    from mqtesla.report import inputs

    saved = inputs.load(args.results)
    from mqtesla.report import page  # slow to import

    sections = page.compose(saved)
    extras = page.separate_files(sections) if args.files else {}
    outputs = {args.files / name: text for name, text in extras.items()}
    roles = {"the page": args.output, **{f"the file {path.name}": path for path in outputs}}
    for path in args.results:
        files.check_distinct({"an input": path, **roles})
    outputs[args.output] = page.to_html(sections)

    if args.files:
        files.make_folder(args.files)
    with ExitStack() as together:
        for path, text in outputs.items():
            together.enter_context(files.staged(path, text.encode()))
    return EXIT_OK
