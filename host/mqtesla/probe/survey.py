"""Runs many checks on all cores, and reports them."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace

from mqtesla import progress
from mqtesla.config import Config
from mqtesla.errors import EXIT_NEGATIVE, EXIT_OK, InputError, ToolError
from mqtesla.probe.checks import Check, checks
from mqtesla.probe.recorder import Image
from mqtesla.probe.verify import Verdict, Verifier, build_image
from mqtesla.text_table import Table

HEADINGS = ["gadget", "size", "property", "result", "cases", "probes", "sets"]


@dataclass(frozen=True)
class Job:
    image: Image
    shares: int
    portable: bool
    check: Check

    @property
    def transitions(self) -> bool:
        return not self.portable and not self.check.is_control

    def run(self) -> Verdict:
        return Verifier(self.image, self.shares, self.check, self.transitions).run()


def run(config: Config, share_counts: list[int], gadgets: list[str]) -> list[tuple[Job, Verdict]]:
    jobs: list[Job] = []
    for shares in share_counts:
        chosen = [c for c in checks(shares) if c.is_control or c.gadget in gadgets]
        if all(check.is_control for check in chosen):
            continue
        for portable in [True] if config.portable else [False, True]:
            image = build_image(replace(config, portable=portable), shares)
            jobs += [Job(image, shares, portable, check) for check in chosen]
    if not jobs:
        raise InputError(f"{', '.join(gadgets)} can be checked only with fewer shares")

    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        verdicts = progress.track(pool.map(Job.run, jobs), "probing", len(jobs))
        return list(zip(jobs, verdicts, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)


def show(results: list[tuple[Job, Verdict]]) -> None:
    tables: dict[str, Table] = {}
    for job, verdict in results:
        code = "C twins: values" if job.portable else "assembly: values and transitions"
        title = f"{job.shares} shares, {code}"
        table = tables.setdefault(title, Table(title, HEADINGS, left_columns=4))
        check = job.check
        if check.must_hold:
            result = "FAILS" if verdict.failure else "holds"
        else:
            result = "fails, as it must" if verdict.failure else "HOLDS"
        counts = [f"{count:,}" for count in (verdict.cases, verdict.probes, verdict.sets)]
        table.add([check.gadget, check.size, check.notion.name, result, *counts])
        for line in verdict.failure if check.must_hold else []:
            table.add([], line)
    for table in tables.values():
        table.show()


def row(job: Job, verdict: Verdict) -> dict[str, object]:
    return {
        "gadget": job.check.gadget,
        "size": job.check.size,
        "shares": job.shares,
        "code": "c" if job.portable else "assembly",
        "transitions": job.transitions,
        "property": job.check.notion.name,
        "must_hold": job.check.must_hold,
        "holds": not verdict.failure,
        **asdict(verdict),
    }


def conclude(results: list[tuple[Job, Verdict]]) -> int:
    wrong = [job.check for job, verdict in results if job.check.must_hold == bool(verdict.failure)]
    if any(check.is_control for check in wrong):
        raise ToolError("a control gave the wrong answer, so the other results mean nothing")
    total = sum(not job.check.is_control for job, _ in results)
    print(f"\n{total - len(wrong)} of {total} checks hold, and every control behaves.")
    return EXIT_NEGATIVE if wrong else EXIT_OK
