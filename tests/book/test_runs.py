"""Kept outputs are used only while nothing that they depend on has changed."""

import subprocess
import sys

import nbformat
import pytest
from nbformat import v4

from tools.notebooks import ROOT
from tools.runs import Runs

OUTPUT = v4.new_output("execute_result", {"text/plain": "2"}, execution_count=7)


def write(path, prose="Words.", code="1 + 1"):
    cells = [v4.new_markdown_cell(prose), v4.new_code_cell(code)]
    nbformat.write(notebook := v4.new_notebook(cells=cells), path)
    return notebook


@pytest.fixture
def chapter(tmp_path, monkeypatch):
    monkeypatch.delenv("REPLEARN_SEED", raising=False)
    (tmp_path / "replearn_lib/data").mkdir(parents=True)
    (tmp_path / "replearn_lib/data/table.npz").write_bytes(b"1")
    path = tmp_path / "01_sum.ipynb"
    Runs(tmp_path).keep(path, write(path), [[OUTPUT]])
    return path


def test_new_prose_keeps_the_outputs(chapter):
    write(chapter, prose="Better words.")
    prose, code = Runs(chapter.parent).kept(chapter).cells
    assert prose.source == "Better words."
    assert code.outputs == [OUTPUT | {"execution_count": 1}]


def test_new_code_does_not(chapter):
    write(chapter, code="1 + 2")
    assert Runs(chapter.parent).kept(chapter) is None


@pytest.mark.parametrize(
    "file", ["replearn_lib/data/table.npz", "replearn_lib/new.py", "requirements.txt"]
)
def test_nor_does_a_change_to_the_library_or_its_versions(chapter, file):
    (chapter.parent / file).write_bytes(b"2")
    assert Runs(chapter.parent).kept(chapter) is None


def test_nor_another_seed(chapter, monkeypatch):
    monkeypatch.setenv("REPLEARN_SEED", "1")
    assert Runs(chapter.parent).kept(chapter) is None


def test_a_failure_names_its_chapter_and_does_not_wait_for_the_others(tmp_path):
    bad, endless = tmp_path / "01_bad.ipynb", tmp_path / "02_endless.ipynb"
    write(bad, code="1 / 0")
    write(endless, code="import signal; signal.pause()")
    program = (
        "import pathlib, sys; from tools.notebooks import execute_all;"
        "list(execute_all([*map(pathlib.Path, sys.argv[1:])]))"
    )
    command = [sys.executable, "-c", program, bad, endless]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=600)
    assert result.returncode == 1
    assert b"while executing 01_bad.ipynb" in result.stderr
