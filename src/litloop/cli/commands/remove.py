from litloop.cli.common import Common
from litloop.library.removing import remove


def command(citekeys: list[str], /, *, common: Common = Common()) -> int:
    """Remove works that nothing cites. Your own files are not touched.

    Args:
        citekeys: The keys or aliases of the works.
    """
    with common.project() as project:
        removal = remove(project, citekeys)
    lines = [f"Removed {work.citekey}: {work.title}" for work in removal.works]
    lines += [f"Your own entry {key} stays in references.bib." for key in removal.typed_entries]
    removed = [work.to_json() for work in removal.works]
    common.show({"removed": removed, "typed_entries": removal.typed_entries}, "\n".join(lines))
    return 0
