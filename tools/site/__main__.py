"""``python -m tools.site``: Jupyter Book's build, with a kernel started before it."""

from pathlib import Path

from tools.head_start import head_start

# tools.notebooks has this too, but its imports would delay the kernel by a second.
root = Path(__file__).resolve().parents[2]
with head_start(root / "chapters"):
    from jupyter_book.cli.main import build  # This takes as long as a kernel's start.

    build([str(root), "-W", "--keep-going"])
