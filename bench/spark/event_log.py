"""What an event log says of its run, read without jobdoc so that jobdoc can be judged against it."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Run:
    app_id: str
    spark_version: str
    wall_ms: int
    failed: bool
    evidence: str


def read_run(log: Path) -> Run:
    events: dict[str, list[Json]] = defaultdict(list)
    for line in log.read_text().splitlines():
        event = json.loads(line)
        events[event["Event"].removeprefix("SparkListener")].append(event)
    start = events["ApplicationStart"][0]
    return Run(
        app_id=start["App ID"],
        spark_version=events["LogStart"][0]["Spark Version"],
        wall_ms=events["ApplicationEnd"][0]["Timestamp"] - start["Timestamp"],
        failed=any(last["Job Result"]["Result"] != "JobSucceeded" for last in events["JobEnd"][-1:]),
        evidence=describe_tasks(events["TaskEnd"]),
    )


def describe_tasks(tasks: list[Json]) -> str:
    if not tasks:
        return "no task ran"
    stages: dict[int, list[float]] = defaultdict(list)
    for task in tasks:
        stages[task["Stage ID"]].append((task["Task Info"]["Finish Time"] - task["Task Info"]["Launch Time"]) / 1000)
    stage, seconds = max(stages.items(), key=lambda item: sum(item[1]))

    def total(metric: str) -> int:
        return sum(task.get("Task Metrics", {}).get(metric, 0) for task in tasks)

    unsuccessful = sum(task["Task End Reason"]["Reason"] != "Success" for task in tasks)
    return (
        f"costliest stage {stage}: {len(seconds)} tasks, max/median {max(seconds):.1f}/{median(seconds):.1f} s; "
        f"GC {total('JVM GC Time') / max(1, total('Executor Run Time')):.0%}; "
        f"disk spill {total('Disk Bytes Spilled') >> 20} MiB; {unsuccessful} of {len(tasks)} attempts failed or killed"
    )
