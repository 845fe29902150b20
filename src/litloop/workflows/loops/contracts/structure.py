"""Checks of a file's shape, and of the project's state."""

from collections import Counter
from collections.abc import Iterator

from litloop.errors import InputError
from litloop.workflows.loops.contracts.inspection import Inspection
from litloop.workflows.loops.contracts.vocabulary import ROUTE, SECTIONS, TICK, weight
from litloop.workflows.loops.reviews import review_page
from litloop.workflows.surveys.store import Surveys


def changed(inspection: Inspection, path: str) -> Iterator[str]:
    if not inspection.has_changed(path):
        yield f"{path} has not changed since the loop opened. Its content counts, not its date."
    elif not any(character.isalnum() for character in inspection.text(path)):
        yield f"{path} is empty. Write it."


def section(inspection: Inspection, path: str, name: str) -> Iterator[str]:
    yield from inspection.outline(path).lack_of(SECTIONS[name], path)


def comparison_table(inspection: Inspection, path: str) -> Iterator[str]:
    rows = {(row.group, row.columns) for row in inspection.outline(path).all if row.kind == "row"}
    filled = Counter(table for table, columns in rows if sum(_is_filled(cell) for _, cell in columns) >= 2)
    if max(filled.values(), default=0) < 2:
        yield f"{path} lacks a comparison table. It needs two filled rows of two columns, in Markdown."


def _is_filled(cell: str) -> bool:
    return bool(weight(cell) or "@" in cell or TICK.search(cell))


def validation_route(inspection: Inspection, path: str) -> Iterator[str]:
    """Naming the routes is not following one, so their names do not count as content."""
    outline = inspection.outline(path)
    entries = [entry for entry in outline.all if entry.kind != "heading" and weight(entry.text)]
    places = {entry.above for entry in entries if ROUTE.is_in(entry.text) or entry.is_under(ROUTE)}
    about = (entry for entry in entries if ROUTE.is_in(outline.title) or entry.above in places)
    if weight(" ".join(ROUTE.pattern.sub(" ", entry.text) for entry in about)) < 4:
        yield (
            f"{path} describes no route of validation. Say what you did and found, by one of: numerical, "
            "dimensional, limiting case, counter-example, literature, small parameter, uncertainty."
        )


def stage_order(inspection: Inspection) -> Iterator[str]:
    if (place := inspection.loop.survey) is None:
        return
    try:
        survey = Surveys(inspection.project).get(place.slug)
    except InputError as error:
        yield str(error)
        return
    if survey and survey.stages[place.stage].loop_id != inspection.loop.id:
        yield "survey.json no longer gives this stage to this loop. Abort the loop and run the stage again."
    elif survey and (unfinished := survey.unfinished_before(place.stage)):
        yield f"The {unfinished[0]} stage is neither done nor skipped. Abort the loop and go back to it."


def new_review(inspection: Inspection) -> Iterator[str]:
    review = inspection.loop.review
    if review is None:
        yield "No review has been handed in. Call record_review; one typed into study.json does not count."
    elif review not in inspection.project.study().reviews:
        yield f"The review {review.id} in study.json was edited or removed. Call record_review again."
    elif inspection.text(review.path).split() != review_page(review).split():
        yield f"{review.path} no longer says what was handed in. Call record_review again."
