"""The executed chapters and their ledger, and the pages and files made from them."""

import json
import re
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError

from tools import displays, ledger
from tools.plain.names import index_of
from tools.runs import digest
from tools.site import chains, downloads, ledger_page, printing, reference, slides
from tools.site.changes import Changes
from tools.site.running import Chapters

GENERATED = re.compile(r"^% generated: (\w+) *(.*)$", re.MULTILINE)


class Book:
    """What the build keeps between Sphinx's events."""

    def __init__(self, chapters: Chapters) -> None:
        self.chapters = chapters
        self.written: set[str] = set()

    def start(self, app: Sphinx) -> None:
        """What needs no outputs comes first, while the chapters run."""
        self.changes = Changes(app)
        self.uses = reference.Uses(self.chapters.notebooks)
        self.index = index_of(Path(app.srcdir, "chapters"), self.chapters.notebooks)
        self.ledger = ledger.without_evidence(self.chapters.notebooks)
        self.notebooks = self.chapters.executed()
        for path, notebook in self.notebooks.items():
            if faults := list(displays.faults(notebook)):
                raise ExtensionError("\n".join([f"in {path.name}:", *faults]))
        ledger.add_evidence(self.ledger, self.notebooks)
        if problems := ledger.problems(self.ledger):
            raise ExtensionError("the ledger is incomplete:\n" + "\n".join(problems))
        self.parts = ledger_page.parts(self.ledger)

    def outdated(self, app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
        self.sources = {name: self.source(app, name) for name in sorted(env.found_docs)}
        return self.changes.to_read(self.sources)

    def substitute(self, app: Sphinx, name: str, source: list[str]) -> None:
        source[0] = self.sources[name]

    def source(self, app: Sphinx, name: str) -> str:
        """A page as Sphinx is to read it."""
        path, in_print = Path(app.env.doc2path(name)), app.builder.format == "latex"
        if path not in self.notebooks:
            text = path.read_text(encoding="utf-8")
            if in_print and name == app.config.root_doc:
                text = printing.as_preface(text)
            return GENERATED.sub(lambda m: self.generate(m[1], m[2]), text)
        notebook = ledger_page.with_anchors(
            self.notebooks[path], path.stem, self.ledger
        )
        if in_print:
            printing.for_print(notebook)
        else:
            chains.for_site(notebook)
        chains.drop_names(notebook)
        for number, cell in enumerate(notebook.cells):
            cell.id = f"cell-{number}"  # A new cell's own is random.
        return json.dumps(notebook, sort_keys=True)

    def generate(self, part: str, argument: str) -> str:
        """The text for a line ``% generated: part argument`` of a Markdown page."""
        if part == "modules":  # The comment changes when a link to a chapter must.
            return f"% {digest(self.uses.sections)}\n\n{reference.modules(argument)}"
        if part == "picture":
            return self.picture(argument)
        return self.parts[part]

    def picture(self, name: str) -> str:
        """A chapter's figure, to show again on another page."""
        for cell in (c for book in self.notebooks.values() for c in book.cells):
            settings = cell.metadata.get("mystnb", {})
            if settings.get("figure", {}).get("name") == name:
                png = cell.outputs[-1].data["image/png"].strip()
                return f"![{settings.image.alt}](data:image/png;base64,{png})"
        raise ExtensionError(f"no chapter has a figure named {name}")

    def docstring(
        self, app: Sphinx, kind: str, name: str, item: object, _: object, lines: list
    ) -> None:
        reference.escape_formulas(lines)
        links = [*reference.statement(item), *self.uses.lines(name)]
        summary = lines.index("") if "" in lines else len(lines)
        lines[summary:summary] = links

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        if error:
            return
        if app.builder.format == "html":
            self.write_beside_pages(app)
        self.changes.record(app)

    def write_beside_pages(self, app: Sphinx) -> None:
        site, title = Path(app.outdir), app.config.html_title
        claims = json.dumps(self.ledger.as_json(), indent=1)
        (site / "claims.json").write_text(claims + "\n", encoding="utf-8")
        downloads.write_wheel(site)
        # A notebook that is not yet in the contents has no page.
        paged = [p for p in self.notebooks if f"chapters/{p.stem}" in self.sources]
        slides.write_shared(site, [path.stem for path in paged], self.index, title)
        for path in paged:
            if f"chapters/{path.stem}" in self.written:
                downloads.write(site, path, self.notebooks[path], self.index)
                slides.write(site, path.stem, title)
