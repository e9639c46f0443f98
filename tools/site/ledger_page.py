"""The generated parts of the ledger page, as MyST Markdown."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from nbformat import NotebookNode, from_dict, v4

from tools.ledger import (
    VERDICTS,
    Claim,
    Ledger,
    count_evidence,
    count_steps,
    count_untested,
)
from tools.site.ledger_map import draw_map
from tools.site.ledger_words import badge, link, origin, source


def parts(ledger: Ledger) -> dict[str, str]:
    """The text for each ``% generated: name`` line of the page."""
    writers = verdicts, totals, dependencies, differences, claims, open_problems
    return {write.__name__: write(ledger) for write in writers}


def verdicts(ledger: Ledger) -> str:
    count = Counter(c.verdict for c in ledger.claims.values() if c.source)
    rows = [(badge(v), meaning, str(count[v])) for v, meaning in VERDICTS.items()]
    return table("verdicts", {"Verdict": 14, "Meaning": 66, "Statements": 20}, rows)


def totals(ledger: Ledger) -> str:
    steps = count_steps(ledger.records)
    checks = Counter(record["kind"] for record in ledger.records)
    text = (
        f"The book's chains have {steps['proved']} proved steps, {steps['cited']} "
        f"cited and {steps['argued']} argued. Of the argued steps, "
        f"{count_untested(ledger.records)} are untested. Beside the chains, this build "
        f"ran {checks['symbolic']} symbolic checks, {checks['exact']} exact ones, "
        f"{checks['statistical']} statistical ones and {checks['counterexample']} "
        "counterexamples. A theorem is quoted from the literature "
        f"{count_evidence(ledger.records)['quoted']} times.\n\n"
        "Adding up the statistical tests' levels, the probability that a fresh seed "
        f"raises a false alarm in any of them is at most {ledger.false_alarm:.6f}."
    )
    if approximate := sum(bool(r.get("approximate")) for r in ledger.records):
        text += (
            " That sum leaves out the tests whose level is only approximate, "
            f"of which there are {approximate}."
        )
    return text


def dependencies(ledger: Ledger) -> str:
    """The map on screen, and the same edges as a list in print."""
    listed = "\n".join(
        f"- {link(c)} rests on {', '.join(link(ledger.claims[i]) for i in c.rests_on)}."
        for c in ledger.claims.values()
        if c.rests_on
    )
    return (
        f"```{{only}} html\n{draw_map(ledger)}\n```\n\n```{{only}} latex\n{listed}\n```"
    )


def differences(ledger: Ledger) -> str:
    rows = [
        (
            f"{source(c, capital=True)} ({badge(c.verdict)})",
            c.printed,
            f"{c.counterexample} {runs(c)}".strip() or "None needed.",
            f"{c.correct} See {link(c)}.",
        )
        for c in ledger.claims.values()
        if c.verdict != "holds"
    ]
    columns = {
        "In the source": 16,
        "As printed": 28,
        "Counterexample": 28,
        "Correct form": 28,
    }
    return table("differences", columns, rows)


def claims(ledger: Ledger) -> str:
    rows = [
        (
            f"{link(c)}: {c.title} (`{c.id}`). {origin(c)}",
            steps(c),
            evidence(c),
        )
        for c in ledger.claims.values()
    ]
    return table("results", {"Result": 54, "Steps": 20, "Evidence": 26}, rows)


def open_problems(ledger: Ledger) -> str:
    return "\n".join(
        f"1. {one_line(text)} ({{doc}}`{chapter}`)"
        for chapter, text in ledger.open_problems
    )


def with_anchors(notebook: NotebookNode, chapter: str, ledger: Ledger) -> NotebookNode:
    """A copy of a chapter, with a label before each cell that runs a counterexample."""
    anchors = [
        (cell, label)
        for claim in ledger.claims.values()
        if claim.chapter == chapter
        for label, cell in counterexamples(claim).items()
    ]
    notebook = from_dict(notebook)  # A deep copy, and a quick one.
    for cell, label in sorted(anchors, reverse=True):
        notebook.cells.insert(cell, v4.new_markdown_cell(f"({label})="))
    return notebook


def counterexamples(claim: Claim) -> dict[str, int]:
    """The number of each cell of its chapter that runs one, under a label."""
    cells = {
        record["cell"]
        for record in claim.records
        if record["kind"] == "counterexample" and record["chapter"] == claim.chapter
    }
    return {
        f"counterexample-{number}-{claim.label}": cell
        for number, cell in enumerate(sorted(cells), 1)
    }


def runs(claim: Claim) -> str:
    """Links to the cells that run a claim's counterexamples."""
    links = [
        f"{{ref}}`{'See it run' if number == 0 else 'another'} <{label}>`"
        for number, label in enumerate(counterexamples(claim))
    ]
    return ", and ".join(links) + "." if links else ""


def steps(claim: Claim) -> str:
    untested = count_untested(claim.records)
    aside = f" ({untested}\xa0untested)" if untested else ""
    return (", ".join(counted(claim.steps).values()) or "None") + aside


def evidence(claim: Claim) -> str:
    words = counted(count_evidence(claim.records))
    if label := next(iter(counterexamples(claim)), None):
        words["counterexample"] = f"{{ref}}`{words['counterexample']} <{label}>`"
    return ", ".join(words.values())


def counted(counts: Mapping[str, int]) -> dict[str, str]:
    return {kind: f"{count}\xa0{kind}" for kind, count in counts.items() if count}


def one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()


def table(name: str, widths: dict[str, int], rows: Iterable[Sequence[str]]) -> str:
    """A list table, whose cells may hold any inline Markdown."""
    body = "\n".join(
        "* - " + "\n  - ".join(map(one_line, row)) for row in (widths, *rows)
    )
    options = f":header-rows: 1\n:widths: {' '.join(map(str, widths.values()))}"
    return (
        f"```{{list-table}}\n{options}\n:class: ledger {name} longtable\n\n{body}\n```"
    )
