from litloop.cli.common import Common
from litloop.errors import InputError
from litloop.library.listing import Filter, list_works
from litloop.works.record import Work


def command(
    *,
    text: str = "",
    author: str = "",
    venue: str = "",
    year: int | None = None,
    from_year: int | None = None,
    to_year: int | None = None,
    full_text: bool = False,
    no_full_text: bool = False,
    retracted: bool = False,
    all: bool = False,
    common: Common = Common(),
) -> int:
    """List the works in the library.

    Args:
        text: Words that must all stand in the key, DOI, title, authors, abstract or keywords.
        author: Part of the name of an author or editor.
        venue: Part of the name of the journal, book or conference.
        year: Only this year.
        from_year: The earliest year.
        to_year: The latest year.
        full_text: Only works whose full text is stored.
        no_full_text: Only works without one.
        retracted: Only works that are known to be retracted.
        all: Include works that a search found and that were never added.
    """
    if (full_text and no_full_text) or (year and (from_year or to_year)):
        raise InputError("Give --full-text or --no-full-text, and --year or a range of years, not both.")
    has_text = full_text if full_text or no_full_text else None
    wanted = Filter(text, author, venue, year or from_year, year or to_year, retracted, has_text)
    with common.project() as project:
        works = list_works(project, wanted, found_too=all)
    if common.json:
        common.show([work.to_json() for work in works], "")
    else:
        nothing = (
            "The library is empty. `litloop add` fills it." if wanted == Filter() else "No work matches."
        )
        common.show(None, "\n".join(map(_line, works)) or nothing)
    return 0


def _line(work: Work) -> str:
    source = " ".join(filter(None, (work.byline, f"({work.year})" if work.year else "")))
    parts = (f"{work.citekey:<24}", "[RETRACTED]" * work.retracted, source, work.title or work.link)
    return " ".join(filter(None, parts))
