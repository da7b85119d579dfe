#!/usr/bin/env python3
"""Runs each faulty job, applies only the settings that jobdoc printed, and runs it again."""

import argparse
import hashlib
import json
import sys
from dataclasses import replace
from pathlib import Path

from event_log import Json, read_run
from lab import Lab, open_lab
from reports import diagnose, listed, names_any
from workloads import FIXABLE, Case

MIN_KINDS_FIXED = 6
MIN_GAIN = 0.1  # a smaller difference between two single runs may be noise


def advised_settings(report: Json) -> dict[str, str]:
    """Where two findings set one key, the higher-ranked wins."""
    fixes = [finding.get("fix") or {} for finding in reversed(report["findings"])]
    return {key: value for fix in fixes for key, value in (fix.get("conf") or {}).items()}


def closes_loop(case: Case, jobdoc: Path, lab: Lab, work: Path, dry_run: bool) -> bool:
    name = case.workload.name
    faulty_log = work / "before" / name
    if not faulty_log.exists():
        lab.run(case.workload, faulty_log)
    before = diagnose(jobdoc, faulty_log)
    settings = advised_settings(before)
    print(f"{name}: {listed(before['findings'])}")
    print("".join(f"  --conf {key}={value}\n" for key, value in settings.items()), end="", flush=True)
    if not any(names_any(finding, case.planted) for finding in before["findings"]):
        print(f"  NOT FIXED: {case.planted[0]} was not found")
        return False
    if not settings:
        print("  NOT FIXED: no setting was advised")
        return False
    if dry_run:
        return False

    # Named for its settings, so that a rerun is reused only while the advice stays the same.
    advice = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:8]
    fixed_log = work / "after" / f"{name}-{advice}"
    if not fixed_log.exists():
        try:
            lab.run(replace(case.workload, conf={**case.workload.conf, **settings}), fixed_log)
        except RuntimeError as error:
            print(f"  NOT FIXED: {error}")
            return False
    if read_run(fixed_log).failed:
        print("  NOT FIXED: the rerun failed")
        return False
    after = diagnose(jobdoc, fixed_log)
    time_change = after["duration_ms"] / before["duration_ms"] - 1
    memory_change = after["resources"]["used_mb_seconds"] / before["resources"]["used_mb_seconds"] - 1
    gone = not any(names_any(finding, case.planted) for finding in after["findings"])
    fixed = gone and min(time_change, memory_change) <= -MIN_GAIN
    print(
        f"  {'fixed' if fixed else 'NOT FIXED'}: {before['duration_ms'] / 1000:.1f} s to "
        f"{after['duration_ms'] / 1000:.1f} s ({time_change:+.0%}), memory-time {memory_change:+.0%}; "
        f"now reports {listed(after['findings'])}"
    )
    return bool(fixed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobdoc", type=Path, metavar="JOBDOC")
    parser.add_argument("work", type=Path, metavar="WORK", help="keeps the runs; those already there are reused")
    names = [case.workload.name for case in FIXABLE]
    parser.add_argument("--only", nargs="+", choices=names, metavar="NAME", help=f"of: {', '.join(names)}")
    parser.add_argument("--dry-run", action="store_true", help="print the advice, and rerun nothing")
    arguments = parser.parse_args()
    cases = [case for case in FIXABLE if case.workload.name in (arguments.only or names)]
    with open_lab() as lab:
        fixed = [case for case in cases if closes_loop(case, arguments.jobdoc, lab, arguments.work, arguments.dry_run)]
    if arguments.dry_run:
        return 0
    kinds = {case.planted for case in fixed}
    print(f"fixed {len(fixed)} of {len(cases)} jobs, {len(kinds)} kinds of fault")
    passed = fixed == cases if arguments.only else len(kinds) >= MIN_KINDS_FIXED
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
