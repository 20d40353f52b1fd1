"""`mqtesla faults`."""

import argparse
import json
from pathlib import Path

from mqtesla import builder, files
from mqtesla.commands import options
from mqtesla.config import Config
from mqtesla.display.table import Table
from mqtesla.errors import EXIT_NEGATIVE, EXIT_OK, InputError, ToolError
from mqtesla.faults import boot_campaign, campaign
from mqtesla.faults.boot import BOARD, Verdict
from mqtesla.faults.signing import Outcome, entry_of

EXAMPLES = ["faults", "faults --skips 500 --step 20 --opt s", "faults --operation verify"]


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    summary = "skip single instructions of a signing or a secure boot, with and without defences"
    parser = options.add_command(commands, "faults", summary, EXAMPLES)
    options.add_set_and_order(parser)
    parser.set_defaults(set="I-pow2")
    add = parser.add_argument
    add(
        "--operation",
        choices=["sign", "verify"],
        default="sign",
        help="verify: the example boot loader, at any order (default: %(default)s)",
    )
    add(
        "--skips",
        type=options.positive,
        default=10_000,
        metavar="N",
        help="runs spread over the whole operation (default: %(default)s)",
    )
    add(
        "--step",
        type=options.positive,
        default=1,
        metavar="N",
        help="of the other, planned skips, make every N-th (default: each one)",
    )
    add("--seed", type=int, default=0, metavar="N", help="chooses the spread (default: 0)")
    add("--json", type=Path, metavar="FILE", help="also write the results here")
    options.add_force(parser)
    options.add_build(parser)
    return parser


def run(args: argparse.Namespace) -> int:
    if args.operation == "sign" and args.order == 0:
        raise InputError("faults disturbs the masked signer: give an order of 1 or more")
    files.check_result_output(args.json, force=args.force)
    config = options.config_from(args, board=BOARD)
    return _sign(args, config) if args.operation == "sign" else _verify(args, config)


def _sign(args: argparse.Namespace, config: Config) -> int:
    firmware = builder.build(config)
    tallies = [
        tally
        for checked in (False, True)
        for tally in campaign.run(
            firmware, checked=checked, skips=args.skips, step=args.step, seed=args.seed
        )
    ]
    subject = f"{config.set} at order {config.order}, {entry_of(firmware)}"
    _show(f"{subject}: what one skipped instruction gives", tallies)
    _save(args.json, config, [_row(tally) for tally in tallies])
    unsafe = sum(tally.unsafe_places.total() for tally in tallies if tally.checked)
    print(f"\nWith the check, {unsafe} runs released an invalid signature or a rejected z.")
    return EXIT_NEGATIVE if unsafe else EXIT_OK


def _verify(args: argparse.Namespace, config: Config) -> int:
    tallies = boot_campaign.run(config, skips=args.skips, step=args.step, seed=args.seed)
    _show_boots(f"{config.set}: what one skipped instruction makes of a forged slot", tallies)
    plain, hardened = (
        sum(tally.outcomes[Verdict.ACCEPTED] for tally in tallies if tally.hardened == kind)
        for kind in (False, True)
    )
    if not plain and not hardened:
        raise ToolError("no skip turned the plain boot loader, so the results mean nothing")
    _save(args.json, config, [_boot_row(tally) for tally in tallies])
    print(f"\nThe hardened boot loader accepted {hardened} times, and the plain one {plain}.")
    return EXIT_NEGATIVE if hardened else EXIT_OK


def _save(path: Path | None, config: Config, rows: list[dict[str, object]]) -> None:
    if path:
        meta = {"compiler": builder.compiler_version(config), **config.make_variables()}
        files.write(path, json.dumps({"meta": meta, "rows": rows}, indent=1).encode())


def _row(tally: campaign.Tally) -> dict[str, object]:
    counts = {outcome.name.lower(): tally.outcomes[outcome] for outcome in Outcome}
    return {"checked": tally.checked, "where": tally.where, **counts, "places": tally.unsafe_places}


def _show(title: str, tallies: list[campaign.Tally]) -> None:
    table = Table.titled(title, ["check", "skips", "runs", *(each.value for each in Outcome)], 2)
    for tally in tallies:
        counts = [tally.outcomes.total(), *(tally.outcomes[outcome] for outcome in Outcome)]
        table.add(["on" if tally.checked else "off", tally.where, *(f"{n:,}" for n in counts)])
        for place, runs in tally.unsafe_places.items() if tally.checked else ():
            table.add([], f"{runs} by skipping {place}")
    table.show()


def _boot_row(tally: boot_campaign.Tally) -> dict[str, object]:
    counts = {verdict.name.lower(): tally.outcomes[verdict] for verdict in Verdict}
    places = tally.accepting_places
    return {"hardened": tally.hardened, "forgery": tally.forgery, **counts, "places": places}


def _show_boots(title: str, tallies: list[boot_campaign.Tally]) -> None:
    table = Table.titled(
        title, ["boot loader", "slot", "runs", *(each.value for each in Verdict)], 2
    )
    for tally in tallies:
        counts = [tally.outcomes.total(), *(tally.outcomes[verdict] for verdict in Verdict)]
        name = "hardened" if tally.hardened else "plain"
        table.add([name, tally.forgery, *(f"{n:,}" for n in counts)])
        for place, runs in tally.accepting_places.items() if tally.hardened else ():
            table.add([], f"{runs} by skipping {place}")
    table.show()
