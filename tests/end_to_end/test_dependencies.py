"""The ranges in pyproject.toml. `make test-lowest` runs these at the lower bounds too."""

import runpy
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import openpyxl
import pytest
from packaging.requirements import Requirement
from support.project import ROOT

SCRIPT = runpy.run_path(str(ROOT / "scripts/install_lowest.py"))


def test_the_versions_under_test_are_the_lowest_or_at_least_within_the_ranges():
    wanted = SCRIPT["dependencies"]()
    if Path(sys.prefix).name == "lowest":
        wanted = map(SCRIPT["lowest"], wanted)
    assert [str(each) for each in map(Requirement, wanted) if version(each.name) not in each.specifier] == []


def test_a_dependency_needs_a_lower_bound():
    assert SCRIPT["lowest"]("openpyxl>=3.1.3,<4") == "openpyxl==3.1.3"
    with pytest.raises(SystemExit, match="`sniffio<2` has no lower bound"):
        SCRIPT["lowest"]("sniffio<2")


def test_a_workbook_that_declares_xml_entities_is_refused(project, echo):
    book = openpyxl.Workbook()
    for row in (["question", "must_contain"], ["tea", "tea"]):
        book.active.append(row)
    book.save("plain.xlsx")
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("entities.xlsx", "w") as changed:
        for name in plain.namelist():
            prefix = b'<!DOCTYPE worksheet [<!ENTITY drink "tea">]>' if "worksheets/" in name else b""
            changed.writestr(name, prefix + plain.read(name))
    for name, code in (("plain.xlsx", 0), ("entities.xlsx", 2)):
        project.spec(echo.url, suite={"fixtures": name})
        assert project.run().code == code
