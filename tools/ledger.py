"""Join the claims in ``chapters/claims/`` to the evidence that the chapters emit.

``python -m tools.ledger [05 ...]`` audits the stored outputs of some chapters.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import yaml
from nbformat import NotebookNode

from tools.notebooks import chapter_paths, evidence_in, read
from tools.statements import RESULTS, Page, read_page

KINDS = ("symbolic", "exact", "statistical", "counterexample", "quoted")
STEPS = ("proved", "cited", "argued")
VERDICTS = {
    "holds": "True as stated",
    "misprint": "A slip of notation; the intended statement holds",
    "repaired": "The idea holds; a constant, rate or hypothesis must change",
    "refuted": "The conclusion fails; a different theorem replaces it",
}


def steps_in(records: Iterable[dict]) -> list[dict]:
    return [step for record in records for step in record.get("steps", [])]


def count_steps(records: Iterable[dict]) -> dict[str, int]:
    count = Counter(step["kind"] for step in steps_in(records))
    return {kind: count[kind] for kind in STEPS}


def count_untested(records: Iterable[dict]) -> int:
    """How many steps rest on the prose alone."""
    return sum(s["kind"] == "argued" and not s["tested"] for s in steps_in(records))


def count_evidence(records: list[dict]) -> dict[str, int]:
    """Each check counts once, and so does each proved, tested or quoting step."""
    count = Counter(record["kind"] for record in records)
    for step in steps_in(records):
        count["symbolic"] += step["kind"] == "proved"
        count["quoted"] += bool(step["quotes"])
        count[step["tested"]] += 1
    return {kind: count[kind] for kind in KINDS}


@dataclass
class Claim:
    """One row of the ledger. ``docs/contributing.md`` explains the fields.

    ``verdict`` judges the statement in ``source``, and never the book's own.
    """

    id: str
    title: str
    chapter: str
    verdict: str = "holds"
    source: str = ""
    definition: bool = False
    rests_on: list[str] = field(default_factory=list)
    printed: str = ""
    counterexample: str = ""
    correct: str = ""
    records: list[dict] = field(default_factory=list)

    @property
    def label(self) -> str:
        """The label of the statement on the chapter's page."""
        return self.id.replace(".", "-")

    @property
    def evidence(self) -> list[str]:
        return [kind for kind, count in count_evidence(self.records).items() if count]

    @property
    def steps(self) -> dict[str, int]:
        return count_steps(self.records)


@dataclass
class Ledger:
    """Every claim and record, the open problems, and the chapters' titles and pages.

    Each record also has the ``chapter`` and the number of the ``cell`` that left it.
    """

    claims: dict[str, Claim] = field(default_factory=dict)
    records: list[dict] = field(default_factory=list)
    open_problems: list[tuple[str, str]] = field(default_factory=list)
    titles: dict[str, str] = field(default_factory=dict)
    pages: dict[str, Page] = field(default_factory=dict)

    @property
    def false_alarm(self) -> float:
        """A union bound on the chance that some check rejects a true claim.

        It leaves out the checks whose level is only approximate.
        """
        return sum(r["false_alarm"] for r in self.records if not r.get("approximate"))

    def users_of(self, claim: Claim) -> list[str]:
        return [c.id for c in self.claims.values() if claim.id in c.rests_on]

    def place(self, chapter: str, cell: int) -> tuple[int, int]:
        """A key that sorts cells in the order of reading."""
        return list(self.pages).index(chapter), cell

    def as_json(self) -> list[dict]:
        fields = ("id", "chapter", "verdict", "evidence", "steps")
        return [{f: getattr(c, f) for f in fields} for c in self.claims.values()]


def listed_for(chapter: Path) -> dict:
    """The contents of a chapter's file in ``chapters/claims/``."""
    file = chapter.parent / "claims" / f"{chapter.stem}.yml"
    return yaml.safe_load(file.read_text(encoding="utf-8"))


def build(notebooks: Mapping[Path, NotebookNode]) -> Ledger:
    """The ledger of some executed chapters."""
    ledger = without_evidence(notebooks)
    add_evidence(ledger, notebooks)
    return ledger


def without_evidence(notebooks: Mapping[Path, NotebookNode]) -> Ledger:
    """The claims and the pages, which need no chapter to have run."""
    ledger = Ledger()
    for path, notebook in notebooks.items():
        listed = listed_for(path)
        for entry in listed["claims"]:
            if entry["id"] in ledger.claims:
                raise ValueError(f"{path.stem}: the id {entry['id']} is already taken")
            if "rests_on" in entry:
                raise ValueError(f"{entry['id']}: remove `rests_on`; proofs give it")
            ledger.claims[entry["id"]] = Claim(chapter=path.stem, **entry)
        ledger.open_problems += [(path.stem, text) for text in listed.get("open", [])]
        ledger.titles[path.stem] = notebook.cells[0].source.split("\n")[0].lstrip("# ")
        ledger.pages[path.stem] = read_page(notebook)
    return ledger


def add_evidence(ledger: Ledger, notebooks: Mapping[Path, NotebookNode]) -> None:
    """Give each claim its records, and the claims that it rests on."""
    for path, notebook in notebooks.items():
        ledger.records += [
            {**record, "chapter": path.stem, "cell": number}
            for number, cell in enumerate(notebook.cells)
            for record in evidence_in(cell.get("outputs", []))
        ]
    for claim in ledger.claims.values():
        claim.records = [r for r in ledger.records if claim.id in r["claims"]]
        claim.rests_on = grounds_of(claim, ledger)


def grounds_of(claim: Claim, ledger: Ledger) -> list[str]:
    """What the claim's steps cite, and what its proofs link to.

    A link to a later chapter is a signpost, and no ground.
    """
    cited = {name for step in steps_in(claim.records) for name in step["cites"]}
    proofs = ledger.pages[claim.chapter].proofs
    linked = {label for p in proofs if p.of == claim.label for label in p.links}
    here = ledger.place(claim.chapter, 0)
    return [
        other.id
        for other in ledger.claims.values()
        if other.id in cited
        or (other.label in linked and ledger.place(other.chapter, 0) <= here)
        if other is not claim
    ]


def gaps_in(claim: Claim) -> Iterator[str]:
    """What the rules of evidence still ask of one claim."""
    kinds = set(claim.evidence)
    if claim.verdict not in VERDICTS:
        yield f"its verdict must be one of {', '.join(VERDICTS)}"
    if claim.definition:
        if not kinds - {"quoted"}:
            yield "a definition needs an executed example"
    elif not kinds & {"exact", "statistical"}:
        yield "it has no exact or statistical evidence"
    if claim.verdict in ("repaired", "refuted") and not (
        "counterexample" in kinds and claim.counterexample
    ):
        yield f"it is {claim.verdict}, and needs a counterexample, run and described"
    if claim.verdict != "holds" and not (claim.printed and claim.correct):
        yield "it differs from its source, and needs `printed` and `correct`"


def mismatches(ledger: Ledger, chapter: str) -> Iterator[str]:
    """Results on a chapter's page with no row, and rows with no statement there."""
    statements = ledger.pages[chapter].statements
    rows = {c.label: c for c in ledger.claims.values() if c.chapter == chapter}
    for s in statements:
        if s.kind in RESULTS and s.label not in rows:
            name = s.label or f"'{s.title}', which has no label,"
            yield f"{chapter}: the {s.kind} {name} is not in the ledger"
    for label in sorted(set(rows) - {s.label for s in statements}):
        yield f"{rows[label].id}: no statement in {chapter} has the label {label}"


def unnamed_proofs(ledger: Ledger, chapter: str) -> Iterator[str]:
    """Proofs whose links would be lost to the map."""
    for proof in ledger.pages[chapter].proofs:
        if proof.links and not proof.of:
            yield (
                f"{chapter}: the proof '{proof.text[:40]}...' is apart from its "
                "statement, so open it with 'We prove {prf:ref}`label`.'"
            )


def forward_citations(ledger: Ledger) -> Iterator[str]:
    """Steps that cite what the reader has not met by the end of their proof.

    A theorem may be stated before the lemmas that its proof cites.
    """
    stated = {
        s.label: ledger.place(chapter, s.cell)
        for chapter, page in ledger.pages.items()
        for s in page.statements
    }
    for record in ledger.records:
        labels = [
            ledger.claims[i].label for i in record["claims"] if i in ledger.claims
        ]
        page = ledger.pages[record["chapter"]]
        cells = [p.cell for p in page.proofs if p.of in labels]
        cells += [s.cell for s in page.statements if s.label in labels]
        end = ledger.place(record["chapter"], max([record["cell"], *cells]))
        for name in sorted({i for step in steps_in([record]) for i in step["cites"]}):
            if (
                name in ledger.claims
                and stated.get(ledger.claims[name].label, end) > end
            ):
                yield f"{name}: '{record['says']}' cites it before it is stated"


def circles(ledger: Ledger) -> Iterator[str]:
    try:
        TopologicalSorter({c.id: c.rests_on for c in ledger.claims.values()}).prepare()
    except CycleError as error:
        yield "a circular argument: " + " rests on ".join(reversed(error.args[1]))


def unestablished(ledger: Ledger) -> Iterator[str]:
    """Theorems that chains take from the library, and that no other chain proves."""
    imported, established = set(), set()
    for record in ledger.records:
        imports = set(record.get("imports", []))
        imported |= imports
        established |= set(record.get("establishes", [])) - imports
    for name in sorted(imported - established):
        yield f"{name}: a chain imports it from the library, and none establishes it"


def problems(ledger: Ledger, whole_book: bool = True) -> list[str]:
    """Everything that should stop the build."""
    claims = ledger.claims
    found = [f"{c.id}: {gap}" for c in claims.values() for gap in gaps_in(c)]
    for chapter in ledger.pages:
        found += mismatches(ledger, chapter)
        found += unnamed_proofs(ledger, chapter)
    found += [*forward_citations(ledger), *circles(ledger)]
    named = {name for record in ledger.records for name in record["claims"]}
    if whole_book:
        named |= {name for step in steps_in(ledger.records) for name in step["cites"]}
        found += unestablished(ledger)
    return found + [f"{name}: no such claim" for name in sorted(named - set(claims))]


if __name__ == "__main__":
    stored = build({path: read(path) for path in chapter_paths(sys.argv[1:])})
    for row in stored.claims.values():
        steps = " ".join(f"{count:>2} {kind}" for kind, count in row.steps.items())
        print(f"{row.id:<28}{steps}   {', '.join(row.evidence)}")
    sys.exit("\n".join(problems(stored, whole_book=not sys.argv[1:])) or 0)
