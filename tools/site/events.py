"""What happens at each event of Sphinx's build."""

from sphinx.application import Sphinx

from tools.site import changes, downloads, folds, numbering, printing, reference, slides
from tools.site.book import Book
from tools.site.running import Chapters


def drop_thebe(
    app: Sphinx, page: str, template: str, context: dict, *_: object
) -> None:
    """The book offers no live kernel, and Thebe's settings, added twice, throw."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes}"
    ]


def list_citations(
    app: Sphinx, page: str, template: str, context: dict, *_: object
) -> None:
    """Docutils gives citations a deprecated role, which is no item of their list."""
    if "body" in context:
        old, new = 'role="doc-biblioentry"', 'role="listitem"'
        context["body"] = context["body"].replace(old, new)


def add_search(app: Sphinx, page: str, *_: object) -> None:
    """The search page gets the book's ranking, and MathJax for its snippets."""
    if page == "search":
        app.add_js_file("search.js")
        app.add_js_file(app.config.mathjax_path, loading_method="defer")


def connect(app: Sphinx, chapters: Chapters) -> None:
    book = Book(chapters)
    app.setup_extension("sphinx.ext.autodoc")
    app.setup_extension("sphinx.ext.napoleon")
    app.connect("builder-inited", book.start)
    app.connect("env-get-outdated", book.outdated)
    app.connect("source-read", book.substitute)
    # Before napoleon turns the numpydoc sections into markup.
    app.connect("autodoc-process-docstring", book.docstring, priority=400)
    app.connect("autodoc-skip-member", lambda *a: reference.is_bare_field(a[3]))
    app.connect("doctree-read", reference.label_sections)
    app.connect("doctree-read", printing.start_parts)
    app.connect("doctree-read", printing.drop_empty_paragraphs)
    app.connect("doctree-read", folds.in_print)
    app.connect("doctree-read", changes.shed_documents, priority=999)
    numbering.on_the_site(app)
    app.connect(
        "env-get-updated", lambda _, env: book.changes.to_write(env), priority=950
    )
    app.connect("doctree-resolved", lambda app, tree, name: book.written.add(name))
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("html-page-context", list_citations)
    app.connect("html-page-context", add_search)
    app.connect("html-page-context", folds.on_the_site)
    app.connect("html-page-context", slides.add_button, priority=900)
    downloads.connect(app)
    app.connect("build-finished", book.finish)
