"""Find, read and execute the chapters."""

import os
from collections.abc import Iterable, Iterator, Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from tools.head_start import unused_kernel
from tools.kernel import PATIENCE

ROOT = Path(__file__).resolve().parents[1]
CHAPTERS = ROOT / "chapters"
WORKERS = min(os.cpu_count() or 1, 4)  # A chapter may take up to 2 GB.


def chapters_in(folder: Path) -> list[Path]:
    """The notebooks in the order of reading: 00, the lettered ones, then 01 onwards."""
    paths = sorted(folder.glob("*.ipynb"))
    return sorted(paths, key=lambda p: p.name[0].isdigit() and p.name[:2] != "00")


def chapter_paths(prefixes: Sequence[str] = ()) -> list[Path]:
    """The chapters whose file names start with one of ``prefixes``, or all of them."""
    paths = chapters_in(CHAPTERS)
    for prefix in prefixes:
        if not any(path.name.startswith(prefix) for path in paths):
            raise SystemExit(f"no chapter's file name starts with {prefix!r}")
    return [path for path in paths if path.name.startswith(tuple(prefixes) or "")]


def read(path: Path) -> NotebookNode:
    """A notebook with its stored outputs."""
    return nbformat.read(path, as_version=4)


def execute(path: Path) -> NotebookNode:
    """Run a notebook in a new kernel. The same code gives the same bytes."""
    notebook = read(path)
    client = NotebookClient(
        notebook,
        km=unused_kernel(path.parent),
        startup_timeout=PATIENCE,
        iopub_timeout=PATIENCE,
        timeout=900,
        record_timing=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",
    )
    try:
        client.execute(cwd=path.parent, cleanup_kc=True)
    except Exception as error:
        error.add_note(f"while executing {path.name}")
        raise
    notebook.metadata.language_info = {"name": "python"}
    return notebook


def execute_all(paths: Sequence[Path]) -> Iterator[tuple[Path, NotebookNode]]:
    """Start notebooks side by side, at once, and give each as it ends.

    The threads are daemons, so a program that fails does not wait for the rest.
    """
    pool = ThreadPool(WORKERS)
    results = pool.imap_unordered(lambda path: (path, execute(path)), paths)
    pool.close()
    return results


def evidence_in(outputs: Iterable[NotebookNode]) -> list[dict]:
    """The records that checks and chains left in some outputs."""
    metadata = (output.get("metadata", {}) for output in outputs)
    return [entries["evidence"] for entries in metadata if "evidence" in entries]


def evidence_records(notebook: NotebookNode) -> Iterator[dict]:
    """All the records of a notebook, in order."""
    for cell in notebook.cells:
        yield from evidence_in(cell.get("outputs", []))
