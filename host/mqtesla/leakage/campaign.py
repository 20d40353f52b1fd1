"""The whole campaign. Each result is saved under a hash of all that it depends on."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from mqtesla import emulation, files
from mqtesla.config import Config
from mqtesla.errors import EXIT_FAILURE, EXIT_NEGATIVE, EXIT_OK, ToolError
from mqtesla.files import kinds
from mqtesla.leakage import campaign_parts, curves, models, report, session
from mqtesla.leakage import image as images
from mqtesla.leakage.campaign_parts import Part
from mqtesla.leakage.engine.image import Case
from mqtesla.leakage.fingerprint import Fingerprint, fingerprint
from mqtesla.leakage.results import Result, file_stem, from_fields, to_json
from mqtesla.leakage.settings import Settings


def _key(code: Fingerprint, case: Case, settings: Settings) -> str:
    digest = hashlib.sha256(repr((code, case.name, replace(settings, jobs=0))).encode())
    folders = (Path(file).parent for file in (__file__, emulation.__file__))
    for source in sorted(path for folder in folders for path in folder.rglob("*")):
        if source.suffix in (".py", ".c", ".h") and "captures" not in source.parts[-3:]:
            digest.update(source.read_bytes())
    return digest.hexdigest()[:24]


def _saved_pass(path: Path) -> Result | None:
    """Anything else is tested again, so that a leak is reported with today's line numbers."""
    try:
        result = from_fields(json.loads(path.read_bytes()))[0]
    except (FileNotFoundError, ValueError, msgspec.ValidationError):
        return None
    return result if result.verdict == "pass" else None


def _start_part(part: Part, template: Config, base: Settings, folder: Path) -> Callable[[], int]:
    """Call what it returns to finish the part."""
    config, words = part.config(template), part.words(template)
    image, scope = images.build(config), part.scope
    title, pending = ", ".join(words), []
    base = replace(base, bivariate=scope == "bivariate")
    if config.order == 1 and scope != "bivariate":
        base = replace(base, models=models.chosen(["strict"]))
    for case in session.in_scope(image, scope):
        if not part.has(case):
            continue
        code = fingerprint(image, case)
        settings = replace(base, traces=part.traces(code.instructions))
        path = folder / "saved" / f"{_key(code, case, settings)}.json"
        label = f"{title}: {case.name}"
        pending.append((path, _saved_pass(path) or session.start(image, case, settings, label)))
    describe = partial(session.describe, config, image, base)
    return partial(_finish_part, part, words, describe, pending, folder)


def _finish_part(
    part: Part,
    words: list[str],
    describe: Callable[[], dict[str, Any]],
    pending: list[tuple[Path, Result | Callable[[], Result]]],
    folder: Path,
) -> int:
    title, results = ", ".join(words), []
    for path, result in pending:
        if not isinstance(result, Result):
            result = result()
            files.write(path, to_json({}, [result]))
        results.append(result)
    if not results:
        raise ToolError(f"{title} has no case")
    stem = file_stem(words)
    saved, drawn = folder / f"{stem}.json", folder / f"{stem}.png"
    files.claim({}, {"results": (saved, kinds.LEAKAGE_JSON), "curves": (drawn, kinds.LEAKAGE_PNG)})
    files.write(saved, to_json(describe(), results))
    files.write(drawn, curves.to_png(title, results))
    if part.scope != "bivariate" or part.order > 1:
        report.print_results(title, results)
        return report.exit_code(results)
    # Two shares must fall to two probes, or this test could not see a leak at order 2 either.
    found = [
        bool(result.models)
        and all(model.over_threshold for model in result.models.values())
        and not result.failed_controls
        for result in results
    ]
    print(f"{title}: the expected leak is found in {sum(found)} of {len(found)} cases")
    return EXIT_OK if all(found) else EXIT_FAILURE


def run(template: Config, settings: Settings, folder: Path, only_set: str | None = None) -> int:
    """Builds each part as `template` says. Returns the exit code."""
    (folder / "saved").mkdir(parents=True, exist_ok=True)
    codes = set()
    parts = (
        _start_part(each, template, settings, folder) for each in campaign_parts.chosen(only_set)
    )
    # A long part has few cases, so a cluster needs all parts at once to be busy.
    for finish in list(parts) if settings.scheduler else parts:
        codes.add(finish())
        print(flush=True)
    code = EXIT_NEGATIVE if EXIT_NEGATIVE in codes else max(codes)
    verdict = {EXIT_OK: "passed", EXIT_NEGATIVE: "found a leak"}.get(code, "has a failed control")
    print(f"The campaign {verdict}. Results and t-curves are in {folder}")
    return code
