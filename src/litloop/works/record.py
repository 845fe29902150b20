"""The bibliographic record."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, field_validator

from litloop.works.identifiers import doi_link, parse_doi


class Author(BaseModel):
    """A person, or an organisation (which has only `family`)."""

    model_config = ConfigDict(frozen=True)

    family: str
    given: str = ""
    organisation: bool = False

    def __str__(self) -> str:
        return f"{self.family}, {self.given}" if self.given else self.family


class Notice(BaseModel):
    """Something published about a work after it appeared."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["retraction", "correction", "concern"]
    doi: str | None = None
    date: str = ""


class Work(BaseModel):
    """One paper, book, dataset or page. Text fields are plain Unicode, free of LaTeX and markup."""

    model_config = ConfigDict(frozen=True)

    citekey: str = ""
    """Empty until the ledger assigns one, unless the user's file brought its own."""
    aliases: tuple[str, ...] = ()
    kind: str = ""
    """A CSL item type such as `article-journal`; `article` is a preprint, and empty is not known."""
    title: str = ""
    authors: tuple[Author, ...] = ()
    more_authors: bool = False
    """The author list is known to be cut short, as by `and others`."""
    editors: tuple[Author, ...] = ()
    year: int | None = None
    venue: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    publisher: str = ""
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    url: str = ""

    doi: str | None = None
    arxiv: str | None = None
    pmid: str | None = None
    pmcid: str | None = None
    openalex: str | None = None
    scopus: str | None = None

    cited_by_count: int | None = None
    retracted: bool = False
    notices: tuple[Notice, ...] = ()
    published_doi: str | None = None
    """Of a preprint: the DOI of the version that was published since."""
    published_as: str | None = None
    """Of a preprint: the citekey of its published version, when the ledger holds both."""
    open_urls: tuple[str, ...] = ()
    """Where a legal open-access copy is said to be, best first."""

    @field_validator("doi", "published_doi")
    @classmethod
    def _bare_doi(cls, value: str | None) -> str | None:
        return parse_doi(value) if value else None

    @property
    def link(self) -> str:
        """Where a reader finds the work, or nothing. Only http(s), since records come from outside."""
        if self.doi:
            return doi_link(self.doi)
        if self.arxiv:
            return f"https://arxiv.org/abs/{self.arxiv}"
        return self.url if self.url.lower().startswith(("http://", "https://")) else ""

    @property
    def byline(self) -> str:
        """The authors as running text names them: `Li`, `Li and Wu`, `Li et al.`"""
        names = [author.family for author in self.authors or self.editors]
        if len(names) > 2 or (names and self.more_authors):
            return f"{names[0]} et al."
        return " and ".join(names)

    def to_json(self) -> dict[str, Any]:
        """The public form that every `--json` output uses."""
        return self.model_dump(mode="json") | {
            "authors": [str(author) for author in self.authors],
            "editors": [str(editor) for editor in self.editors],
            "abstract": self.abstract or None,
        }
