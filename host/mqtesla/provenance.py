"""Which sources a result was measured on, and when."""

import shutil
import subprocess
from datetime import datetime, timezone

from mqtesla import paths


def stamp() -> dict[str, str | None]:
    """The "commit" and "date" of a result file. An installed tool knows no commit."""
    commit = None
    if (paths.SOURCE_TREE / ".git").exists() and shutil.which("git"):
        command = ["git", "-C", str(paths.SOURCE_TREE), "describe", "--always", "--dirty"]
        commit = subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    return {"commit": commit, "date": datetime.now(timezone.utc).isoformat(timespec="seconds")}
