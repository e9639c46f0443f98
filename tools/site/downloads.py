"""The buttons above a chapter that lead to its plain notebook, and the files behind."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx

from tools.plain import folders, install
from tools.plain.names import Index, mark_of

FOLDER = "_sources/chapters"  # The theme's download button points here.
BRANCH = "notebooks"  # .github/workflows/notebooks.yml writes it.
GITHUB = re.compile(
    r"(?:https?://(?:www\.)?|ssh://git@)github\.com/([\w-]+/[\w.-]+?)(?:\.git)?"
)


def connect(app: Sphinx) -> None:
    install.repository()  # A bad address is refused without waiting for a chapter.
    app.connect("html-page-context", add_buttons, priority=900)


def write(site: Path, path: Path, chapter: NotebookNode, index: Index) -> None:
    """Put one chapter's plain notebook in the place of Sphinx's copy of its source."""
    try:
        nbformat.write(folders.download(chapter, index), site / FOLDER / path.name)
    except ValueError as error:
        raise ValueError(f"in the download of {path.name}: {error}") from None


def write_wheel(site: Path) -> None:
    install.write_wheel(site / FOLDER)


def launchers(repository: str, file: str) -> dict[str, str]:
    """The address at which each service opens a plain notebook. Both need GitHub."""
    found = GITHUB.fullmatch(repository)
    if not found:
        return {}
    colab, binder = "https://colab.research.google.com", "https://mybinder.org"
    return {
        "Colab": f"{colab}/github/{found[1]}/blob/{BRANCH}/{file}",
        "Binder": f"{binder}/v2/gh/{found[1]}/{BRANCH}?urlpath=lab/tree/{file}",
    }


def add_buttons(
    app: Sphinx, page: str, template: str, context: dict, *_: object
) -> None:
    if not mark_of(page):
        return
    buttons = context["header_buttons"]
    menu = next(b for b in buttons if b["label"] == "download-buttons")
    wheel = context["pathto"](f"{FOLDER}/{install.WHEEL}", 1)
    menu["buttons"].insert(1, link(".whl", wheel, "fas fa-box", "Download the library"))
    services = launchers(install.repository(), f"{Path(page).name}.ipynb")
    if links := [
        link(name, url, "", f"Run on {name}") for name, url in services.items()
    ]:
        group = {"type": "group", "icon": "fas fa-rocket", "label": "launch-buttons"}
        buttons.insert(0, group | {"tooltip": "Run this chapter", "buttons": links})


def link(text: str, url: str, icon: str, tooltip: str) -> dict[str, str]:
    """A button, as the theme describes one."""
    return {"type": "link", "text": text, "url": url, "icon": icon, "tooltip": tooltip}
