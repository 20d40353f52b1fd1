"""`mqtesla faults`."""

import argparse
import json
from pathlib import Path

from mqtesla import builder, files, options
from mqtesla.errors import EXIT_NEGATIVE, EXIT_OK, InputError
from mqtesla.faults import campaign
from mqtesla.faults.signing import Outcome
from mqtesla.text_table import Table

EXAMPLES = ["faults", "faults --skips 500 --step 20 --opt s"]
BOARD = "stm32f4discovery"


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    summary = "skip single instructions of a signing, with and without the check before release"
    parser = options.add_command(commands, "faults", summary, EXAMPLES)
    options.add_set_and_order(parser)
    parser.set_defaults(set="I-pow2")
    add = parser.add_argument
    add(
        "--skips",
        type=options.positive,
        default=10_000,
        metavar="N",
        help="runs spread over the whole signing (default: %(default)s)",
    )
    add(
        "--step",
        type=options.positive,
        default=1,
        metavar="N",
        help="around the decisions, skip every N-th instruction (default: each one)",
    )
    add("--seed", type=int, default=0, metavar="N", help="chooses the spread (default: 0)")
    add("--json", type=Path, metavar="FILE", help="also write the results here")
    options.add_build(parser)
    return parser


def run(args: argparse.Namespace) -> int:
    if args.order == 0:
        raise InputError("faults disturbs the masked signer: give an order of 1 or more")
    if args.json:
        files.check_result_output(args.json)
    config = options.config_from(args, board=BOARD)
    firmware = builder.build(config)
    tallies = [
        tally
        for checked in (False, True)
        for tally in campaign.run(
            firmware, checked=checked, skips=args.skips, step=args.step, seed=args.seed
        )
    ]
    _show(f"{config.set} at order {config.order}: what one skipped instruction gives", tallies)
    if args.json:
        meta = {"compiler": builder.compiler_version(config), **config.make_variables()}
        document = {"meta": meta, "rows": [_row(tally) for tally in tallies]}
        files.write(args.json, json.dumps(document, indent=1).encode())
    unsafe = sum(tally.unsafe_places.total() for tally in tallies if tally.checked)
    print(f"\nWith the check, {unsafe} runs released an invalid signature or a rejected z.")
    return EXIT_NEGATIVE if unsafe else EXIT_OK


def _row(tally: campaign.Tally) -> dict[str, object]:
    counts = {outcome.name.lower(): tally.outcomes[outcome] for outcome in Outcome}
    return {"checked": tally.checked, "where": tally.where, **counts, "places": tally.unsafe_places}


def _show(title: str, tallies: list[campaign.Tally]) -> None:
    table = Table(title, ["check", "skips", "runs", *(each.value for each in Outcome)], 2)
    for tally in tallies:
        counts = [tally.outcomes.total(), *(tally.outcomes[outcome] for outcome in Outcome)]
        table.add(["on" if tally.checked else "off", tally.where, *(f"{n:,}" for n in counts)])
        for place, runs in tally.unsafe_places.items() if tally.checked else ():
            table.add([], f"{runs} by skipping {place}")
    table.show()
