"""Give each chapter the number or letter that starts its file's name.

Sphinx counts the chapters of the numbered parts from 1. The toolbox is chapter 0 and
the foundations are A to D, so their parts are unnumbered, and are marked here.
"""

from docutils import nodes
from sphinx.addnodes import toctree
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.environment.collectors.toctree import TocTreeCollector

from tools.plain.names import mark_of
from tools.runs import digest

SPHINX_NUMBERING = TocTreeCollector.assign_figure_numbers


def assign_figure_numbers(self: TocTreeCollector, env: BuildEnvironment) -> list[str]:
    """Mark the chapters that Sphinx left out, then number their figures and results."""
    for document in env.tocs:
        if (mark := mark_of(document)) and document not in env.toc_secnumbers:
            entry, *sections = env.tocs[document].findall(nodes.reference)
            marks: dict = {section["anchorname"]: () for section in sections}
            marks[""] = (mark,)
            env.toc_secnumbers[document] = marks
            entry["secnumber"] = env.titles[document]["secnumber"] = [mark]
    return number_again_if_needed(self, env)


def note_outline(app: Sphinx, tree: nodes.document) -> None:
    """Keep a digest of all that the numbering reads in a page."""
    outline = [
        (node.tagname, node.attributes)
        for node in tree.findall(nodes.Element)
        if node["ids"] or isinstance(node, nodes.caption | nodes.title | toctree)
    ]
    app.env.metadata[app.env.docname]["outline"] = digest(outline)


def number_again_if_needed(self: TocTreeCollector, env: BuildEnvironment) -> list[str]:
    """The pages whose numbers moved. Sphinx loads every page to find them."""
    outlines = [(page, env.metadata[page]["outline"]) for page in sorted(env.tocs)]
    settings = env.config.numfig, env.config.numfig_secnum_depth
    key = digest(outlines, sorted(env.toc_secnumbers.items()), settings)
    last_key, numbers = getattr(env, "last_numbering", (None, {}))
    if key == last_key:
        env.toc_fignumbers = dict(numbers)  # Reading a page drops its own.
        return []
    moved = SPHINX_NUMBERING(self, env)
    env.last_numbering = key, dict(env.toc_fignumbers)  # type: ignore[attr-defined]
    return moved


def forget_marks(app: Sphinx, env: BuildEnvironment) -> None:
    """sphinx-external-toc would take the last build's marks for numbers of its own."""
    for title in env.titles.values():
        title.attributes.pop("secnumber", None)


def on_the_site(app: Sphinx) -> None:
    """Sphinx has no event between numbering the sections and numbering the figures."""
    app.connect("doctree-read", note_outline, priority=998)
    app.connect("env-updated", forget_marks)
    TocTreeCollector.assign_figure_numbers = assign_figure_numbers  # type: ignore


def in_print(document: str) -> str:
    """LaTeX that gives the next chapter its mark. The back pages have none."""
    mark = mark_of(document)
    if not mark:
        return r"\setcounter{secnumdepth}{-1}"
    return rf"\renewcommand{{\thechapter}}{{{mark}}}"
