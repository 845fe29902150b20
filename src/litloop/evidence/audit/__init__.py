"""The audit of a manuscript: its references against records, and its sentences against the papers."""

from litloop.evidence.audit.auditing import audit
from litloop.evidence.audit.result import Audit

__all__ = ["Audit", "audit"]
