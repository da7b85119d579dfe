#!/usr/bin/env python3
"""Records the labelled corpus on real Spark. Runs whose logs are already in OUT are kept."""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from event_log import Json, read_run
from lab import open_lab
from workloads import CORPUS, Case


def log_of(case: Case) -> Path:
    return Path("logs", case.workload.name)


def label(case: Case, out: Path) -> Json:
    run = read_run(out / log_of(case))
    if run.failed != any(kind.startswith("spark.failure") for kind in case.planted):
        raise RuntimeError(f"{out / log_of(case)} {'failed' if run.failed else 'succeeded'}, against its label")
    return {
        "log": str(log_of(case)),
        "app_id": run.app_id,
        "name": case.workload.name,
        "spark_version": run.spark_version,
        "role": "fault" if case.planted else "control",
        "planted": case.planted,
        "also_true": case.also_true,
        "near_miss": case.near_miss,
        "evidence": run.evidence,
        "wall_s": round(run.wall_ms / 1000, 1),
        "note": case.note,
    }


def write_labels(out: Path) -> None:
    labels = [label(case, out) for case in CORPUS if (out / log_of(case)).exists()]
    (out / "labels.json").write_text(json.dumps(labels, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--jobs", type=int, default=1, help="applications to run at once")
    arguments = parser.parse_args()
    out: Path = arguments.out
    missing = [case for case in CORPUS if not (out / log_of(case)).exists()]
    with open_lab() as lab, ThreadPoolExecutor(arguments.jobs) as pool:
        runs = {pool.submit(lab.run, case.workload, out / log_of(case)): case for case in missing}
        try:
            for run in as_completed(runs):
                run.result()
                print(f"recorded {runs[run].workload.name}", flush=True)
                write_labels(out)
        finally:
            pool.shutdown(cancel_futures=True)
    write_labels(out)


if __name__ == "__main__":
    main()
