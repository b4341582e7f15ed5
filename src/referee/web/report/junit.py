"""Runs as JUnit XML, which is red exactly when a gate has not passed."""

import re
from collections.abc import Sequence
from typing import Final
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from referee.runs.rows import Row
from referee.runs.summary import GateStatus
from referee.web.report.reading import Run

_NOT_XML: Final = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TOTALS: Final = {
    "tests": "testcase",
    "failures": "failure",
    "errors": "error",
    "skipped": "skipped",
}


def junit_xml(runs: Sequence[Run]) -> str:
    suites = Element("testsuites", name="referee")
    suites.extend([_suite(run) for run in runs])
    for element in (suites, *suites):
        for total, tag in _TOTALS.items():
            element.set(total, str(len(element.findall(f".//{tag}"))))
    indent(suites)
    text = _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], tostring(suites, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def _suite(run: Run) -> Element:
    summary = run.summary
    suite = Element("testsuite", name=run.label, time=str(run.folder.metadata.get("seconds", 0)))
    properties = SubElement(suite, "properties")
    for name, value in (("gate", summary.gate), ("claim", summary.claim), *run.cautions()):
        SubElement(properties, "property", name=name.lower(), value=value)
    evidence = {finding.title: finding.evidence for finding in run.findings}
    suite.extend([_case(run, row, evidence.get(row.title, row.detail)) for row in run.rows])
    is_red = any(suite.find(f"testcase/{tag}") is not None for tag in ("failure", "error"))
    if not run.folder.complete or (summary.gate is not GateStatus.PASSED and not is_red):
        gate = SubElement(suite, "testcase", classname=run.label, name="gate")
        SubElement(gate, "failure", type=summary.gate, message=f"{summary.gate}: {summary.why}")
    SubElement(suite, "system-out").text = str(summary)
    return suite


def _case(run: Run, row: Row, evidence: str) -> Element:
    case = Element("testcase", classname=run.label, name=row.title, time=str(row.wall_s or 0))
    message = f"{row.reason}: {row.detail}"
    if row.reason is None:
        if row.not_checked:
            SubElement(case, "system-out").text = f"not checked: {', '.join(row.not_checked)}"
    elif row.is_finding:
        command = f"\n\nreproduce: {row.command}" if row.command else ""
        failure = SubElement(case, "failure", type=row.reason, message=message)
        failure.text = evidence.rstrip() + command
    elif row.reason in run.folder.gate.allow:
        SubElement(case, "skipped", message=message)
    else:
        SubElement(case, "error", type=row.reason, message=message)
    return case
