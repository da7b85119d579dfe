"""Runs jobdoc on an event log, and reads its findings."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path

from event_log import Json


def diagnose(jobdoc: Path, log: Path) -> Json:
    report: Json = json.loads(subprocess.check_output([jobdoc.resolve(), "spark", log, "--json"]))
    return report


def kind_of(finding: Json) -> str:
    return ":".join(filter(None, [finding["rule"], finding.get("cause")]))


def names_any(finding: Json, kinds: Iterable[str]) -> bool:
    return any(kind in (finding["rule"], kind_of(finding)) for kind in kinds)


def is_alarm(finding: Json) -> bool:
    return finding["severity"] in ("moderate", "severe", "critical")


def listed(findings: Iterable[Json]) -> str:
    return ", ".join(f"{kind_of(finding)} ({finding['severity']})" for finding in findings) or "nothing"
