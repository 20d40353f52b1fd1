"""The Python package's imports run one way, and its public names resolve."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import mqtesla

PACKAGE = Path(mqtesla.__file__).parent


def name_of(path):
    module = path.parent if path.stem == "__init__" else path.with_suffix("")
    return module.relative_to(PACKAGE.parent).parts


MODULES = {name_of(path): path for path in PACKAGE.rglob("*.py")}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            source = tuple(node.module.split("."))
            for alias in node.names:
                yield (*source, alias.name) if (*source, alias.name) in MODULES else source


def test_no_two_modules_or_folders_import_each_other():
    uses = defaultdict(set)
    for user, path in MODULES.items():
        for used in MODULES.keys() & imported_by(path):
            uses[path].add(MODULES[used])
            # Also between the two siblings that hold them, each a module or a whole folder.
            for depth in range(1, min(len(user), len(used)) + 1):
                if user[:depth] != used[:depth]:
                    uses[".".join(user[:depth])].add(".".join(used[:depth]))
                    break
    order = list(TopologicalSorter(uses).static_order())  # raises for a cycle, and names it
    assert order.index("mqtesla.leakage.engine") < order.index("mqtesla.leakage.image")


def test_every_public_name_resolves():
    assert set(mqtesla.__all__) <= set(dir(mqtesla))
    assert [name for name in mqtesla.__all__ if not hasattr(mqtesla, name)] == []
    assert not hasattr(mqtesla, "Nothing")
