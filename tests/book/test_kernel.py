"""A machine's first use spoils no notebook, and a notebook's own warning is kept."""

import os
import shutil
import subprocess
import sys

import nbformat
import psutil
import pytest
from nbclient import NotebookClient
from nbformat import v4

from tools.course.assessment import assess
from tools.head_start import head_start
from tools.notebooks import ROOT, execute

FIRST_CELL = "import matplotlib.pyplot, replearn_lib"
WARNING = "import warnings; warnings.warn('my own')"
# matplotlib speaks of its font cache after 5 s. Here that time is up at once.
BUSY = """
import threading
threading.Timer.start = lambda self: self.function(*self.args, **self.kwargs)
"""


@pytest.fixture(autouse=True)
def busy_machine_with_no_home(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(BUSY)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{ROOT}")
    # Not even root can make a folder inside a file.
    monkeypatch.setenv("HOME", str(tmp_path / "sitecustomize.py" / "home"))
    for name in ("MPLCONFIGDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "IPYTHONDIR"):
        monkeypatch.delenv(name, raising=False)


def notebook_of(*sources):
    cells = [v4.new_code_cell(s, execution_count=n) for n, s in enumerate(sources, 1)]
    return v4.new_notebook(cells=cells)


def texts(notebook):
    return ["".join(output.text for output in cell.outputs) for cell in notebook.cells]


def test_an_ordinary_kernel_would_show_the_messages():
    (text,) = texts(NotebookClient(notebook_of(FIRST_CELL)).execute())
    assert "building the font cache" in text and "temporary cache directory" in text


def test_the_build_keeps_only_a_chapters_own_output(tmp_path, capfd):
    names = "print({'matplotlib', 'pandas', 'sympy'} & set(dir()))"
    nbformat.write(notebook_of(names, FIRST_CELL, WARNING), tmp_path / "chapter.ipynb")
    defined, first, own = texts(execute(tmp_path / "chapter.ipynb"))
    assert (defined, first) == ("set()\n", "")
    assert "UserWarning: my own" in own
    assert "without encryption" not in capfd.readouterr().err


def kernels_in(folder):
    children = psutil.Process().children()
    return [c.pid for c in children if c.status() != "zombie" and c.cwd() == folder]


@pytest.mark.parametrize("runs", [0, 2])
def test_a_kernel_with_a_head_start_serves_once_and_is_stopped(tmp_path, runs, capfd):
    path = tmp_path / "chapter.ipynb"
    nbformat.write(notebook_of("import os; print(os.getpid())"), path)
    with head_start(tmp_path):
        (early,) = kernels_in(str(tmp_path))
        used = [int(*texts(execute(path))) for _ in range(runs)]
    assert [pid == early for pid in used] == [True, False][:runs]
    assert kernels_in(str(tmp_path)) == []
    assert "Traceback" not in capfd.readouterr().err


def test_nbval_fails_only_a_chapters_own_warning(tmp_path):
    shutil.copy(ROOT / "conftest.py", tmp_path)
    nbformat.write(notebook_of(FIRST_CELL, WARNING), tmp_path / "chapter.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-rA"]
    report = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True
    ).stdout
    assert "PASSED chapter.ipynb::Cell 0" in report
    assert "FAILED chapter.ipynb::Cell 1" in report


def test_the_grader_loads_the_library_before_a_students_time_starts():
    loaded = "import sys; print('replearn_lib.plotting' in sys.modules)"
    result = assess(notebook_of(loaded, FIRST_CELL), notebook_of())
    assert texts(result.notebook) == ["True\n", ""]
