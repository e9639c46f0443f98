"""The Sphinx extension. It starts the chapters first, to run while Sphinx loads."""

import atexit
import gc
from importlib import import_module
from pathlib import Path

from sphinx.application import Sphinx

from tools.site.running import Chapters


def setup(app: Sphinx) -> dict[str, bool]:
    # The pages are millions of nodes. Seeking garbage among them takes seconds.
    gc.set_threshold(2_000_000)
    atexit.register(gc.freeze)
    chapters = Chapters(Path(app.srcdir))
    # Only now, since it imports the library, which takes seconds.
    import_module("tools.site.events").connect(app, chapters)
    return {"parallel_read_safe": True}
