"""Give the build each chapter with the outputs of its present code.

With ``REPLEARN_STORED=1`` it takes the stored outputs, for a quick look at the prose.
"""

import os
from pathlib import Path

from nbformat import NotebookNode
from sphinx.util import logging

from tools.notebooks import chapters_in, read
from tools.runs import Runs

log = logging.getLogger(__name__)


class Chapters:
    """Those that a change reaches start to run at once, in the background.

    Meanwhile ``notebooks`` has all their prose and code, in the order of reading.
    """

    def __init__(self, root: Path) -> None:
        paths, runs = chapters_in(root / "chapters"), Runs(root)
        current = read if os.environ.get("REPLEARN_STORED") == "1" else runs.kept
        ready = {path: current(path) for path in paths}
        self.running = runs.execute([path for path in paths if not ready[path]])
        self.notebooks = {path: ready[path] or read(path) for path in paths}

    def executed(self) -> dict[Path, NotebookNode]:
        """Wait for the outputs."""
        for path, notebook in self.running:
            log.info("executed %s", path.name)
            self.notebooks[path] = notebook
        return self.notebooks
