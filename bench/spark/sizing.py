#!/usr/bin/env python3
"""Compares the run time that jobdoc predicts at other executor counts with real runs at those counts."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from event_log import read_run
from lab import Workload, open_lab
from reports import diagnose
from workloads import SIZING

MAX_MEDIAN_ERROR = 0.15


def errors(jobdoc: Path, logs: Path, runs: list[Workload]) -> Iterator[float]:
    """Predicts each run from each of the others. No prediction counts as an error of 100%."""
    real_ms = {run.executors: read_run(logs / run.name).wall_ms for run in runs}
    for source in runs:
        sizing = diagnose(jobdoc, logs / source.name).get("sizing") or {}
        predicted_ms = {point["executors"]: point["wall_ms"] for point in sizing.get("points", [])}
        for count, real in real_ms.items():
            if count == source.executors:
                continue
            error = predicted_ms.get(count, 0) / real - 1
            prediction = f"predicted {predicted_ms[count] / 1000:.1f} s" if count in predicted_ms else "no prediction"
            print(f"{source.name} on {count} executors: {prediction}, really {real / 1000:.1f} s ({error:+.0%})")
            yield abs(error)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobdoc", type=Path, metavar="JOBDOC")
    parser.add_argument("work", type=Path, metavar="WORK", help="keeps the runs; those already there are reused")
    arguments = parser.parse_args()
    logs = arguments.work / "logs"
    with open_lab() as lab:
        for runs in SIZING.values():
            for run in runs:
                if not (logs / run.name).exists():
                    lab.run(run, logs / run.name)
    measured = [error for runs in SIZING.values() for error in errors(arguments.jobdoc, logs, runs)]
    print(f"median error {median(measured):.1%}, worst {max(measured):.1%}, over {len(measured)} predictions")
    return 0 if median(measured) <= MAX_MEDIAN_ERROR else 1


if __name__ == "__main__":
    sys.exit(main())
