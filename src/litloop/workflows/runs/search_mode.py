"""Search mode. The order of steps is the model's; what counts as verified is not."""

from litloop.workflows.runs.run import Run


class SearchRun(Run):
    @property
    def ready_to_report(self) -> bool:
        return True

    def next_step(self) -> str:
        if self.research_over():
            return "Call submit_report now."
        claims = self.project.study().claims_of(self.id)
        if not claims:
            return (
                "Search, and call record_claim for each finding that the answer rests on. "
                "If the sources hold none, say so with submit_report."
            )
        lacking = [f"{claim.id} lacks {' and '.join(claim.missing)}" for claim in claims if claim.missing]
        return f"{'; '.join(lacking)}. Mend that or call submit_report." if lacking else "Call submit_report."
