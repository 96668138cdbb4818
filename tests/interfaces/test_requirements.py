import ast
import sys
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.interfaces import ROOT

LINES = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
REQUIREMENTS = [Requirement(text) for line in LINES if (text := line.partition("#")[0].strip())]
OWN_OR_OPTIONAL = {"core", "pages", "distributed"}


def imported_modules():
    for path in [ROOT / "app.py", *ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_everything_that_is_imported_is_declared():
    declared = {canonicalize_name(requirement.name) for requirement in REQUIREMENTS}
    sources = packages_distributions()
    modules = set(imported_modules()) - sys.stdlib_module_names - OWN_OR_OPTIONAL
    assert [m for m in modules if declared.isdisjoint(map(canonicalize_name, sources[m]))] == []


@pytest.mark.parametrize(
    ("system", "machine", "darwin", "python", "left_out"),
    [
        ("linux", "x86_64", "", "3.11", set()),
        ("darwin", "arm64", "23.6", "3.14", set()),
        ("darwin", "arm64", "22.6", "3.14", {"onnxruntime"}),
        ("darwin", "x86_64", "23.6", "3.12", {"torch"}),
        ("linux", "x86_64", "", "3.15", {"onnxruntime"}),
    ],
)
def test_a_library_is_left_out_where_it_has_no_build(system, machine, darwin, python, left_out):
    environment = {
        "sys_platform": system,
        "platform_machine": machine,
        "platform_version": darwin and f"Darwin Kernel Version {darwin}",
        "python_version": python,
    }
    taken = {r.name for r in REQUIREMENTS if not r.marker or r.marker.evaluate(environment)}
    assert {"torch", "onnxruntime"} - taken == left_out
