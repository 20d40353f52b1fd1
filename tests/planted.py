"""A copy of the sources in which a test may plant faults."""

import shutil

from mqtesla import builder, paths


class PlantedTree:
    def __init__(self, root):
        self.root = root
        for folder in builder.SOURCE_FOLDERS:
            shutil.copytree(paths.SOURCE_TREE / folder, root / folder)

    def plant(self, file, *replacements):
        """Makes `file` the original with each (old, new) replaced."""
        text = (paths.SOURCE_TREE / file).read_text()
        for old, new in replacements:
            assert old in text, f"{file} no longer has {old!r}"
            text = text.replace(old, new)
        (self.root / file).write_text(text)
