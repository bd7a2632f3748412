"""Results as HTML: one offline page, and a fragment for notebooks."""

from specbound.report.page import notebook_html, report_html

__all__ = ["notebook_html", "report_html"]
