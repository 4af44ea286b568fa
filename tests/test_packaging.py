import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.servers import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
OURS = ("dashboard", "glucoscope")
MODULES = [path for package in OURS for path in (ROOT / package).rglob("*.py")]


def normalised(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_the_wheel_takes_every_file_that_is_not_a_module():
    patterns = ["*.py", "*.pyc", *PROJECT["tool"]["setuptools"]["package-data"]["*"]]
    folders = [ROOT / folder for folder in PROJECT["tool"]["setuptools"]["package-dir"].values()]
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert [path for path in files if not any(map(path.match, patterns))] == []


def test_every_library_that_we_import_is_declared():
    requirements = [*PROJECT["project"]["dependencies"], *PROJECT["project"]["optional-dependencies"]["cluster"]]
    declared = set(map(normalised, requirements))
    imported = {name for path in MODULES for name in imported_by(path)} - sys.stdlib_module_names - set(OURS)
    providers = packages_distributions()
    assert [name for name in imported if not declared & set(map(normalised, providers[name]))] == []


def test_every_dependency_is_pinned_for_a_host():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pinned = {normalised(line) for line in lines if "==" in line and not line.startswith("#")}
    assert set(map(normalised, PROJECT["project"]["dependencies"])) - pinned == set()
