"""What `mqtesla leakage` does, once its options have been checked."""

import argparse
from typing import Any

from mqtesla import files
from mqtesla.config import Config
from mqtesla.errors import EXIT_OK
from mqtesla.leakage import campaign, curves, models, report, session, trace_files
from mqtesla.leakage import image as images
from mqtesla.leakage.captures.assessment import assess_file
from mqtesla.leakage.captures.options import Analysis
from mqtesla.leakage.results import Result, file_stem, to_json
from mqtesla.leakage.settings import DEFAULT_TRACES, Settings
from mqtesla.system import paths


def settings_of(args: argparse.Namespace, scope: str) -> Settings:
    traces = args.traces or DEFAULT_TRACES[scope]
    masks_off, chosen = bool(args.control), models.chosen(args.model)
    how = args.seed, args.tracer, args.jobs, chosen, args.scheduler
    return Settings(traces, args.bivariate, masks_off, *how)


def finish(
    args: argparse.Namespace, words: list[str], meta: dict[str, Any], results: list[Result]
) -> int:
    title = ", ".join(words)
    report.print_results(title, results)
    folder = paths.build_root() / "leakage"
    folder.mkdir(exist_ok=True)
    stem = file_stem(words)
    json_path, png_path = args.json or folder / f"{stem}.json", args.png or folder / f"{stem}.png"
    picture = curves.to_png(title, results)
    print(f"\nResults: {json_path}\nt-curves: {png_path}")
    files.write_all(
        files.Output(json_path, to_json(meta, results)), files.Output(png_path, picture)
    )
    return report.exit_code(results)


def run_on_capture(args: argparse.Namespace) -> int:
    names = args.traces_dataset, args.groups_dataset
    result = assess_file(args.traces_from, args.groups, Analysis.of(args), names)
    return finish(args, ["captured", result.test], {"file": str(args.traces_from)}, [result])


def run(args: argparse.Namespace, config: Config) -> int:
    if args.campaign:
        return campaign.run(config, settings_of(args, "gadgets"), args.campaign, args.only_set)
    image = images.build(config)
    scope = "bivariate" if args.bivariate else args.scope
    cases = session.named(image, args.case) if args.case else session.in_scope(image, scope)
    if args.list:
        print("\n".join(case.name for case in cases))
        return EXIT_OK

    results, pending = [], []
    for number, case in enumerate(cases, start=1):
        settings, label = settings_of(args, case.scope), f"{number}/{len(cases)} {case.name}"
        pending.append((case, settings, session.start(image, case, settings, label)))
    for case, settings, wait in pending:
        results.append(wait())
        if args.export and results[-1].models:
            trace_files.export(image, case, settings, args.export)
    words = [
        config.set,
        f"order {config.order}",
        "cases" if args.case else scope,
        *([args.control] if args.control else []),
    ]
    return finish(args, words, session.describe(config, image, settings), results)
