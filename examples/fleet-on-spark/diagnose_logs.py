"""Diagnoses logs on Spark's executors, for a fleet too large for one machine.

    spark-submit --files "$(command -v jobdoc)" diagnose_logs.py PATHS OUTPUT
    jobdoc fleet OUTPUT

PATHS is a text file with one event log or .jhist on each line, at locations that the executors can read. OUTPUT
becomes a folder of saved reports. The exit status is 3 if a log could not be read; the others are still saved.
"""
import subprocess
import sys
from collections.abc import Iterable, Iterator

from pyspark import SparkContext, SparkFiles

LOGS_PER_TASK = 200
SOME_INPUT_FAILED = 3


def diagnose(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of "report" or "error" and a line. RDD.pipe would fail a whole task for one bad log."""
    batches: dict[str, list[str]] = {}
    for path in paths:
        batches.setdefault("mr" if ".jhist" in path else "spark", []).append(path)
    for engine, batch in batches.items():
        run = subprocess.run([SparkFiles.get("jobdoc"), engine, "--json", "--threads", "1", "--", *batch],
                             capture_output=True, encoding="utf-8")
        if run.returncode not in (0, SOME_INPUT_FAILED):
            raise RuntimeError(f"jobdoc ended with status {run.returncode}: {run.stderr}")
        yield from (("report", line) for line in run.stdout.split("\n") if line)
        if run.returncode == SOME_INPUT_FAILED:
            yield "error", run.stderr.strip()


def main(paths_file: str, output: str) -> int:
    with SparkContext(appName="jobdoc") as spark:
        paths = spark.textFile(paths_file).map(str.strip).filter(bool).collect()
        tasks = max(spark.defaultParallelism, len(paths) // LOGS_PER_TASK + 1)
        results = spark.parallelize(paths, tasks).mapPartitions(diagnose).cache()
        results.filter(lambda pair: pair[0] == "report").values().saveAsTextFile(output)
        errors = results.filter(lambda pair: pair[0] == "error").values().collect()
    for error in errors:
        print(error, file=sys.stderr)
    return SOME_INPUT_FAILED if errors else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
