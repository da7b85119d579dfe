#!/usr/bin/env python3
"""Scores jobdoc on a corpus from record.py. Prints each miss and a summary, and exits 1 below the goal."""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from event_log import Json
from reports import diagnose, is_alarm, listed, names_any

MIN_FOUND = 0.95
MIN_FIRST = 0.9
MAX_NOISY = 0.1


def score(label: Json, findings: list[Json]) -> Counter[str]:
    name, planted = label["name"], label["planted"]
    missed = [kind for kind in planted if not any(names_any(finding, [kind]) for finding in findings)]
    first = bool(findings) and names_any(findings[0], planted)
    alarms = [f for f in findings if is_alarm(f) and not names_any(f, planted + label["also_true"])]
    if missed or (planted and not first):
        print(f"{name}: planted {', '.join(planted)}; reported {listed(findings)}")
    if alarms:
        print(f"{name}: not in the labels: {listed(alarms)}")
    role = "faulty" if planted else "near miss" if label["near_miss"] else "control"
    return Counter(
        {
            role: 1,
            f"noisy {role}": int(bool(alarms)),
            "noisy": int(bool(alarms)),
            "planted": len(planted),
            "found": len(planted) - len(missed),
            "first": int(first),
        }
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobdoc", type=Path, metavar="JOBDOC")
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    arguments = parser.parse_args()
    labels = json.loads((arguments.corpus / "labels.json").read_text())
    count: Counter[str] = Counter()
    for label in labels:
        count += score(label, diagnose(arguments.jobdoc, arguments.corpus / label["log"])["findings"])
    print(
        f"found {count['found']}/{count['planted']} faults, ranked first in {count['first']}/{count['faulty']} runs; "
        f"unlabelled alarms in {count['noisy faulty']}/{count['faulty']} faulty runs, "
        f"{count['noisy control']}/{count['control']} controls, "
        f"{count['noisy near miss']}/{count['near miss']} near misses"
    )
    passed = (
        count["found"] >= MIN_FOUND * count["planted"] > 0
        and count["first"] >= MIN_FIRST * count["faulty"]
        and count["noisy"] <= MAX_NOISY * len(labels)
        and count["noisy"] == count["noisy faulty"]
    )
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
