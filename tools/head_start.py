"""Start a kernel before its notebook is known, so that its imports run meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jupyter_core.utils import run_sync

from tools.kernel import AsyncKernel

_waiting: dict[Path, AsyncKernel] = {}


@contextmanager
def head_start(folder: Path) -> Iterator[None]:
    """Start a kernel for the first notebook of ``folder``. Stop it if none comes."""
    kernel = _waiting[folder] = AsyncKernel()
    run_sync(kernel.start_kernel)(cwd=folder)
    try:
        yield
    finally:
        if _waiting.pop(folder, None):
            run_sync(kernel.shutdown_kernel)(now=True)


def unused_kernel(folder: Path) -> AsyncKernel:
    """The one that is waiting in ``folder``, or else one that has yet to start."""
    return _waiting.pop(folder, None) or AsyncKernel()
