"""One small real event log, for tests of how its bytes arrive."""
import functools
import gzip
import json

from support.binary import FIXTURES, report

APP = "local-1798874468871"
LOG = gzip.decompress((FIXTURES / "io" / "small-app.gz").read_bytes())


@functools.cache
def expected():
    return report("spark", "-", stdin=LOG)


def rolled_parts(count):
    """The files of the same log as Spark rolls it, by their path."""
    lines = LOG.splitlines(keepends=True)
    cuts = [len(lines) * part // count for part in range(count + 1)]
    parts = {f"events_{n + 1}_{APP}": b"".join(lines[cuts[n]:cuts[n + 1]]) for n in range(count)}
    return {f"eventlog_v2_{APP}/{name}": data for name, data in (parts | {f"appstatus_{APP}": b""}).items()}


class Outcomes:
    """Assertions for a TestCase."""

    def assert_whole(self, run):
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertEqual(json.loads(run.stdout), expected())

    def assert_refused(self, run, *parts):
        self.assertEqual((run.returncode, run.stdout), (3, ""), run.stderr)
        for part in parts:
            self.assertIn(part, " ".join(run.stderr.split()))
