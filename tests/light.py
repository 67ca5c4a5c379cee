"""A plug-in for the light install: it skips each test that asks for a package of an extra.

`tests/test_packaging.py` and `tests/kernel/test_twins.py` show that prediction asks for none.
"""

import re

import pytest

# As the package says it, in an exception or from a command; and as a test's own import fails.
_MISSING = re.compile(
    r"needs the package (\S+), which is not installed|No module named '(?!_?seqlabel|tests)(\w+)"
)


def _skip_if_missing(report, error):
    if report.failed and (found := _MISSING.search(str(error))):
        report.outcome = "skipped"
        report.longrepr = (__file__, 0, f"the light install lacks {found[1] or found[2]}")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    return _skip_if_missing(report, report.longrepr)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    return _skip_if_missing((yield), call.excinfo and call.excinfo.value)
