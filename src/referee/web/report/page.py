"""The page of `referee report`."""

from collections.abc import Sequence

from referee.runs.summary import GateStatus
from referee.web.pages import page
from referee.web.report.cactus import cactus
from referee.web.report.comparison import comparisons
from referee.web.report.findings import shown_findings
from referee.web.report.provenance import circumstances, links
from referee.web.report.reading import Run
from referee.web.report.tables import changes_table, results_table


def report_html(runs: Sequence[Run]) -> str:
    return page(
        "report.html",
        styles=["listing.css", "report.css"],
        scripts=["element.js", "table.js", "findings.js"],
        runs=runs,
        passed=sum(run.summary.gate is GateStatus.PASSED for run in runs),
        links={run.number: list(links(run, runs)) for run in runs},
        circumstances={run.number: circumstances(run) for run in runs},
        findings={run.number: list(shown_findings(run)) for run in runs},
        cactus=cactus(runs) if len(runs) > 1 else None,
        comparisons=[(each, changes_table(each)) for each in comparisons(runs)],
        results=results_table(runs),
    )
