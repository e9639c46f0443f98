"""Start kernels in one way for the build, nbval and the grader.

On first use a package may be slow, or may talk: matplotlib builds its font cache, and
complains of a home directory that it cannot write to. So a kernel imports the packages
before its first cell, where no output is kept and no cell's clock runs. Nothing is
filtered afterwards, and the library is not among them: its warnings are the book's own.
"""

from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager, KernelManager

PATIENCE = 600  # seconds for a live kernel to start, or to deliver a cell's output
PACKAGES = "flint, matplotlib.pyplot, pandas, scipy.stats, sklearn, sympy, tqdm, z3"
# They stay to the end, so the garbage collector need never look at them.
LOAD = f"import gc; gc.disable(); import {PACKAGES}; gc.freeze(); gc.enable()"


def before_first_cell(code: str) -> str:
    """A kernel's argument that runs ``code``, and leaves no name defined."""
    return f"--IPKernelApp.exec_lines=exec({code!r}, {{}})"


class Kernel(KernelManager):
    """A kernel of this Python, with encrypted channels and its packages imported."""

    def __init__(self, **traits: Any) -> None:
        # Ignore any other kernel that the user has named python3.
        traits.setdefault("kernel_spec_manager", KernelSpecManager(kernel_dirs=[]))
        super().__init__(transport_encryption="auto", **traits)

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        ours = [
            before_first_cell(LOAD),
            # Kernels that start together would compete to create the history's file.
            "--HistoryManager.enabled=False",
        ]
        return super().format_kernel_cmd([*ours, *(extra_arguments or [])])


class AsyncKernel(Kernel, AsyncKernelManager):
    """The same, for nbclient."""
