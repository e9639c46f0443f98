"""Keep each chapter's last outputs in ``_build/runs``, so that it need not run again.

They are good while the chapter's code, the whole library, the locked versions and the
seed stay the same. Both the build and nbval leave them.
"""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.notebooks import ROOT, execute_all, read

SOURCES = ("replearn_lib/**/*", "tools/kernel.py", "requirements.txt")
SETTINGS = ("REPLEARN_SEED", "REPLEARN_MEMORY_GB")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def digest_of_files(root: Path, patterns: Iterable[str]) -> str:
    """It changes when a matching file is edited, added, renamed or removed."""
    found = (path for pattern in patterns for path in sorted(root.glob(pattern)))
    files = [
        path for path in found if path.is_file() and "__pycache__" not in path.parts
    ]
    return digest(
        [(f.relative_to(root), hashlib.sha256(f.read_bytes()).digest()) for f in files]
    )


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


class Runs:
    """The kept outputs for the library as it is now. Make one before anything runs."""

    def __init__(self, root: Path = ROOT) -> None:
        self.folder = root / "_build" / "runs"
        settings = [os.environ.get(name, "") for name in SETTINGS]
        self.library = digest(digest_of_files(root, SOURCES), settings, sys.version)

    def key(self, notebook: NotebookNode) -> str:
        return digest(self.library, [cell.source for cell in code_cells(notebook)])

    def keep(self, path: Path, notebook: NotebookNode, outputs: list[list]) -> None:
        """Store the outputs of each code cell of a chapter that ran to its end."""
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = self.folder / f"{path.stem}.{os.getpid()}"
        run = {"key": self.key(notebook), "outputs": outputs}
        partial.write_text(json.dumps(run), encoding="utf-8")
        partial.replace(self.folder / f"{path.stem}.json")

    def kept(self, path: Path) -> NotebookNode | None:
        """The chapter with its kept outputs, if they are still good."""
        file, notebook = self.folder / f"{path.stem}.json", read(path)
        run = json.loads(file.read_bytes()) if file.exists() else {}
        if run.get("key") != self.key(notebook):
            return None
        cells = zip(code_cells(notebook), run["outputs"], strict=True)
        for count, (cell, outputs) in enumerate(cells, 1):
            cell.outputs, cell.execution_count = nbformat.from_dict(outputs), count
            for output in cell.outputs:
                if output.output_type == "execute_result":
                    output.execution_count = count
        return notebook

    def execute(self, paths: Sequence[Path]) -> Iterator[tuple[Path, NotebookNode]]:
        """Start chapters side by side, and keep their outputs as they are taken."""

        def keeping(path: Path, notebook: NotebookNode) -> tuple[Path, NotebookNode]:
            self.keep(path, notebook, [cell.outputs for cell in code_cells(notebook)])
            return path, notebook

        return starmap(keeping, execute_all(paths))
