"""Build a book of one chapter, the template, as a new author would add it."""

import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from tools.notebooks import ROOT, read

CONTENTS = """
format: jb-book
root: chapters/ledger
options: {numbered: 1}
chapters:
  - file: chapters/15_new
"""
LETTERED_AND_NUMBERED = """
format: jb-book
root: chapters/ledger
parts:
  - {caption: Lettered, chapters: [file: chapters/E_new]}
  - {caption: Numbered, numbered: 1, chapters: [file: chapters/citer]}
"""


@pytest.fixture
def book(tmp_path):
    for folder in ("replearn_lib", "tools", "chapters/references", "chapters/_static"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "chapters/claims").mkdir()
    for source, target in {
        **{name: name for name in ("pyproject.toml", "README.md", "LICENSE")},
        "_config.yml": "_config.yml",
        "docs/chapter_template.ipynb": "chapters/15_new.ipynb",
        "docs/chapter_template.yml": "chapters/claims/15_new.yml",
    }.items():
        shutil.copy(ROOT / source, tmp_path / target)
    (tmp_path / "_toc.yml").write_text(CONTENTS)
    (tmp_path / "chapters/ledger.md").write_text("# Ledger\n\n% generated: claims\n")
    return tmp_path


def build(folder, **variables):
    return run(folder, "-m", "tools.site", **variables)


def run(folder, *arguments, **variables):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(folder), "REPLEARN_STORED": ""}
        | variables,
        capture_output=True,
        encoding="utf-8",
    )


def test_with_no_home_the_template_builds_and_enters_the_ledger(book):
    result = build(book, HOME=str(book / "_toc.yml" / "no home"))
    assert result.returncode == 0, result.stderr
    assert "executed 15_new" in result.stdout
    (claim,) = json.loads((book / "_build/html/claims.json").read_text())
    assert claim == {
        "id": "unseen-movie",
        "chapter": "15_new",
        "verdict": "holds",
        "evidence": ["symbolic", "exact", "statistical"],
        "steps": {"proved": 4, "cited": 1, "argued": 1},
    }


def test_a_lettered_chapter_marks_its_results_and_their_citers_follow(book):
    for folder, kind in (("chapters", "ipynb"), ("chapters/claims", "yml")):
        (book / folder / f"15_new.{kind}").rename(book / folder / f"E_new.{kind}")
    (book / "_toc.yml").write_text(LETTERED_AND_NUMBERED)
    (book / "chapters/citer.md").write_text("# Citer\n\n{prf:ref}`unseen-movie`\n")
    result = build(book, REPLEARN_STORED="1")
    assert result.returncode == 0, result.stderr
    page = (book / "_build/html/chapters/E_new.html").read_text(encoding="utf-8")
    assert page.count('<span class="section-number">E. </span>') == 1
    assert "Theorem E.1" in page and "Fig. E.1" in page

    result = build(book, REPLEARN_STORED="1")
    assert result.returncode == 0, result.stderr
    assert "0 added, 0 changed" in result.stdout

    def page_after_adding(text):
        chapter = read(book / "chapters/E_new.ipynb")
        chapter.cells[0].source += f"\n\n{text}"
        nbformat.write(chapter, book / "chapters/E_new.ipynb")
        result = build(book, REPLEARN_STORED="1")
        assert result.returncode == 0, result.stderr
        assert "0 added, 1 changed" in result.stdout
        return (book / "_build/html/chapters/E_new.html").read_text(encoding="utf-8")

    page = page_after_adding("Words that move no number.")
    assert "move no number" in page and "Theorem E.1" in page and "Fig. E.1" in page

    page_after_adding("```{prf:remark}\n:label: first\nEarlier.\n```")
    assert "Theorem E.2" in (book / "_build/html/slides/E_new.html").read_text("utf-8")
    assert "Theorem E.2" in (book / "_build/html/chapters/citer.html").read_text(
        "utf-8"
    )


def test_nbval_spares_the_build_a_run_until_the_library_breaks(book):
    shutil.copy(ROOT / "conftest.py", book)
    tested = run(book, "-m", "pytest", "--nbval", "--nbval-current-env", "chapters")
    assert tested.returncode == 0, tested.stdout
    result = build(book)
    assert result.returncode == 0, result.stderr
    assert "executed 15_new" not in result.stdout
    assert (book / "_build/html/claims.json").exists()

    sampler = book / "replearn_lib/models/subsets.py"
    source = sampler.read_text(encoding="utf-8")
    biased = source.replace("rng.integers(m, size=(n", "rng.integers(m // 2, size=(n")
    assert biased != source
    sampler.write_text(biased, encoding="utf-8")
    result = build(book)
    assert result.returncode != 0
    assert "CheckFailed" in result.stderr


def test_a_warning_from_the_library_fails_the_build(book):
    with open(book / "replearn_lib/__init__.py", "a", encoding="utf-8") as library:
        library.write("import warnings; warnings.warn('on import')")
    result = build(book)
    assert result.returncode != 0
    assert "stderr was found in the cell outputs" in result.stderr
    assert build(book).returncode != 0  # Nothing has changed, and it is still wrong.
