"""pyproject.toml names each package that is imported, and no other."""

import ast
import re
import sys
import tomllib
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

import nbformat
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
SHIPPED = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
FOR_DEVELOPERS = ["eval", "tests", "notebooks", "data"]
EXTRAS = {"core": PROJECT["project"]["dependencies"], **PROJECT["project"]["optional-dependencies"]}

NOT_IMPORTED = {
    "aiosqlite": "SQLAlchemy's driver for the A2A and ADK libraries",
    "import-linter": "a program",
    "ipykernel": "runs the notebooks",
    "mypy": "a program",
    "pytest-xdist": "a plug-in",
    "python-multipart": "FastAPI's parser of forms",
    "rouge-score": "ragas imports it",
    "ruff": "a program",
    "sacrebleu": "ragas imports it",
    "tzdata": "zoneinfo's data, where the system has none",
}


def declared(*extras):
    return {canonicalize_name(Requirement(line).name) for extra in extras for line in EXTRAS[extra]}


@cache
def providers():
    """The distribution of each installed module. Namespaces such as `google` are shared, so go by files."""
    found = {}
    for distribution in distributions():
        name = canonicalize_name(distribution.name)
        for module in re.findall(
            r"^([\w/]+?)(?:/__init__)?\.(?:py|[\w.-]*so),", distribution.read_text("RECORD") or "", re.M
        ):
            found[module.replace("/", ".")] = name
    return found


def provider(module):
    while module not in providers() and "." in module:
        module = module.rpartition(".")[0]
    return providers().get(module, canonicalize_name(module))


def sources(folder):
    yield from (path.read_text() for path in (ROOT / folder).rglob("*.py"))
    for path in (ROOT / folder).glob("*.ipynb"):
        yield from (cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")


@cache
def imported(folder):
    modules = set()
    for node in (node for source in sources(folder) for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules |= {f"{node.module}.{alias.name}" for alias in node.names}
    own = {*sys.stdlib_module_names, *SHIPPED, *FOR_DEVELOPERS}
    return {provider(module) for module in modules if module.partition(".")[0] not in own}


def test_what_ships_imports_only_what_users_install():
    assert set().union(*map(imported, SHIPPED)) - declared(*EXTRAS.keys() - {"dev", "research"}) == set()


def test_the_rest_imports_only_what_is_declared():
    assert set().union(*map(imported, FOR_DEVELOPERS)) - declared(*EXTRAS) == set()


def test_nothing_is_declared_without_a_use():
    used = set().union(*map(imported, SHIPPED + FOR_DEVELOPERS))
    assert declared(*EXTRAS) - used - {"course-tutor"} == NOT_IMPORTED.keys()


def test_each_that_the_tests_install_is_pinned():
    pinned = set(re.findall(r"^([\w.-]+)==", (ROOT / "constraints.txt").read_text(), re.M))
    assert declared(*EXTRAS.keys() - {"multilingual", "formulas"}) - pinned == {"course-tutor"}
