"""doi.org: whether a DOI is registered at all, and a record from whichever agency has it."""

import json
from collections.abc import Mapping

from litloop.sources import crossref, fields
from litloop.sources.http.client import Request
from litloop.sources.results import Found, SourceError
from litloop.sources.source import Source

_CSL = "application/vnd.citationstyles.csl+json"


class DoiResolver(Source):
    name = "doi"
    title = "doi.org"

    def limits(self) -> tuple[Mapping[str, float], int]:
        # A record is fetched from its agency, and so counts against the agency's limits.
        return {"": 10, "record": 3}, 3

    async def agency(self, doi_or_prefix: str) -> str | None:
        """The agency that registered it, or None when nobody has. Raises `SourceError` in an outage."""
        return await self.get(Request(f"/ra/{fields.in_path(doi_or_prefix)}"), read_agency)

    async def record(self, doi: str) -> Found:
        """No works and no failure means that doi.org itself does not know the DOI."""
        request = Request(
            f"/{fields.in_path(doi)}", lane="record", accept=_CSL, may_be_missing=True, may_be_refused=True
        )
        return await self._works(
            request, lambda body: Found([crossref.read_work({"DOI": doi} | json.loads(body))])
        )

    async def probe(self) -> Found:
        try:
            await self.agency("10.7554")
        except SourceError as error:
            return Found(failure=error)
        return Found()


def read_agency(body: bytes) -> str | None:
    entry = json.loads(body)[0]
    status = fields.text(entry.get("status")).lower()
    # Other statuses, such as "Unknown", say nothing about whether the DOI exists.
    return None if "not exist" in status or "invalid" in status else fields.text(entry["RA"])
