"""mqtesla leakage"""

import argparse
from pathlib import Path
from typing import Any

from mqtesla import files, options, paths
from mqtesla.errors import EXIT_OK, InputError
from mqtesla.leakage import campaign, report, session, trace_files
from mqtesla.leakage import image as images
from mqtesla.leakage.acquisition import MOST_TRACES, Settings
from mqtesla.leakage.engine.tracers import TRACERS
from mqtesla.leakage.results import Result, to_json

DEFAULT_TRACES = {"gadgets": 10_000, "sign": 2_000}


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = options.add_command(
        commands,
        "leakage",
        "test the compiled Cortex-M4 code for leakage, on emulated traces",
        [
            "leakage --set I-pow2 --order 1",
            "leakage --scope sign --cc 'arm-none-eabi-gcc' --opt 3",
            "leakage --order 2 --bivariate --traces 100000",
            "leakage --case SecAdd --control masks-off --export traces",
            "leakage --traces-from captured.npz",
        ],
    )
    options.add_set_and_order(parser)
    add = parser.add_argument_group("what is tested").add_argument
    add("--scope", choices=list(DEFAULT_TRACES), default="gadgets", help="default: %(default)s")
    add("--case", action="append", metavar="NAME", help="only this case; may be repeated")
    add("--list", action="store_true", help="name the cases and stop")
    add(
        "--traces",
        type=options.positive,
        metavar="N",
        help="in each comparison, half of them fixed (default: 10000 a gadget, 2000 for sign)",
    )
    add("--bivariate", action="store_true", help="test all pairs of samples of the short gadgets")
    add("--control", choices=["masks-off"], help="give every trace the same masks: it must leak")
    add("--seed", type=options.positive, default=Settings.seed, metavar="N", help="default: 1")
    add("--tracer", choices=list(TRACERS), default=Settings.tracer, help="default: %(default)s")
    add(
        "--jobs",
        type=options.positive,
        default=Settings.jobs,
        metavar="N",
        help="default: all cores",
    )
    add("--traces-from", type=Path, metavar="FILE", help="test captured traces: .npy or .npz")
    add("--groups", type=Path, metavar="FILE", help="their groups (default: NAME.groups.npy)")
    add("--campaign", type=Path, metavar="FOLDER", help="run or resume the whole campaign there")
    add = parser.add_argument_group("what is written").add_argument
    add("--json", type=Path, metavar="FILE", help="the results (default: in the build folder)")
    add("--png", type=Path, metavar="FILE", help="the t-curves (default: in the build folder)")
    add("--export", type=Path, metavar="FOLDER", help="the traces, as .npy files")
    options.add_build(parser)
    return parser


def _refuse_beside(args: argparse.Namespace, mode: str, *others: str) -> None:
    for other in others:
        if getattr(args, mode) and getattr(args, other):
            raise InputError(f"--{other} does not go with --{mode}".replace("_", "-"))


def _check_usage(args: argparse.Namespace) -> None:
    emulated = ("case", "list", "traces", "control", "export")
    _refuse_beside(args, "traces_from", *emulated, "campaign")
    _refuse_beside(args, "campaign", *emulated, "bivariate", "json", "png")
    if args.groups and not args.traces_from:
        raise InputError("--groups needs --traces-from")
    if args.bivariate and args.scope == "sign":
        raise InputError("an attempt is too long for --bivariate")
    if (args.traces or 0) > MOST_TRACES:
        raise InputError(f"--traces is at most {MOST_TRACES}")
    outputs = {"--json": args.json, "--png": args.png}
    files.check_distinct({"--traces-from": args.traces_from, **outputs})
    files.check_distinct({"--groups": args.groups, **outputs})
    for path in filter(None, outputs.values()):
        files.check_output(path)
    for folder in filter(None, (args.export, args.campaign)):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error


def _settings(args: argparse.Namespace, scope: str) -> Settings:
    traces = args.traces or DEFAULT_TRACES[scope]
    return Settings(traces, args.bivariate, bool(args.control), args.seed, args.tracer, args.jobs)


def _finish(
    args: argparse.Namespace, words: list[str], meta: dict[str, Any], results: list[Result]
) -> int:
    title = ", ".join(words)
    report.print_results(title, results)
    folder = paths.build_root() / "leakage"
    folder.mkdir(exist_ok=True)
    stem = "-".join(words).replace(" ", "")
    json_path, png_path = args.json or folder / f"{stem}.json", args.png or folder / f"{stem}.png"
    files.write(json_path, to_json(meta, results))
    files.write(png_path, report.draw(title, results))
    print(f"\nResults: {json_path}\nt-curves: {png_path}")
    return report.exit_code(results)


def run(args: argparse.Namespace) -> int:
    _check_usage(args)
    if args.traces_from:
        groups = args.groups or trace_files.groups_file(args.traces_from)
        result = trace_files.assess_file(args.traces_from, groups, bivariate=args.bivariate)
        return _finish(args, ["captured", result.test], {"file": str(args.traces_from)}, [result])

    config = options.config_from(args, build="test", board=images.BOARD)
    if args.campaign:
        return campaign.run(config, _settings(args, "gadgets"), args.campaign)
    image = images.build(config)
    scope = "bivariate" if args.bivariate else args.scope
    cases = session.named(image, args.case) if args.case else session.in_scope(image, scope)
    if args.list:
        print("\n".join(case.name for case in cases))
        return EXIT_OK

    results = []
    for number, case in enumerate(cases, start=1):
        settings = _settings(args, "sign" if case.is_attempt else "gadgets")
        results.append(session.assess(image, case, settings, f"{number}/{len(cases)} {case.name}"))
        if args.export and results[-1].models:
            trace_files.export(image, case, settings, args.export)
    words = [config.set, f"order {config.order}", scope, *([args.control] if args.control else [])]
    return _finish(args, words, session.describe(config, image, settings), results)
