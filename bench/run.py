#!/usr/bin/env python3
"""Times jobdoc beside its baselines and prints a Markdown table. Exits 1 if a goal is missed.

Each module of bench/cases has `rows(bench: Bench) -> Iterator[Row]`, and generates its own inputs.
"""
import argparse
import importlib
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.append(str(HERE.parent / "tests"))  # For the launchers of real servers.

from harness import TABLE_HEAD, Bench  # noqa: E402


def main() -> int:
    modules = sorted(path.stem for path in (HERE / "cases").glob("*.py") if not path.stem.startswith("_"))
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binary", type=Path, help="an optimised jobdoc, with jobdoc_decode beside it")
    parser.add_argument("--only", nargs="+", choices=modules, default=modules, help="the cases to run")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "jobdoc-bench",
                        help="where generated inputs are kept between runs (default: %(default)s)")
    parser.add_argument("--runs", type=int, default=5, help="timed runs of each command (default: %(default)s)")
    parser.add_argument("--log", type=Path, action="append", default=[],
                        help="another Spark event log to time against DuckDB; may be repeated")
    options = parser.parse_args()
    bench = Bench(options.binary.resolve(), options.work.resolve(), options.runs, options.log)
    bench.work.mkdir(parents=True, exist_ok=True)

    print(TABLE_HEAD, flush=True)
    missed = False
    for name in options.only:
        for row in importlib.import_module(f"cases.{name}").rows(bench):
            print(row.markdown(), flush=True)
            missed |= not all(met for _, met in row.goals())
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
