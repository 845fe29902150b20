from litloop.cli.common import Common
from litloop.cli.filters import Filters
from litloop.library.listing import Filter, list_works
from litloop.works.record import Work


def command(*, filters: Filters = Filters(), common: Common = Common()) -> int:
    """List the works in the library."""
    wanted = filters.wanted()
    with common.project() as project:
        works = list_works(project, wanted, found_too=filters.all)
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
