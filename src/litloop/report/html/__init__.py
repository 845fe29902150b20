"""`report.html`: one file that needs no network, and reads well without its script."""

from litloop.report.html.page import render_page

__all__ = ["render_page"]
