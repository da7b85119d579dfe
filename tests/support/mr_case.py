"""The base of the MapReduce tests."""
import tempfile
import unittest
from pathlib import Path

from support.binary import jobdoc, report

SEVERITIES = ["none", "low", "moderate", "severe", "critical"]


def check_of(result, rule, phase=None):
    return next(check for check in result["checks"] if check["rule"] == rule and check["phase"] in (phase, None))


def rules_of(result):
    return [finding["rule"] for finding in result["findings"]]


class MapReduceCase(unittest.TestCase):
    maxDiff = 2000

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def save(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def diagnose(self, job, *options, **how):
        return report("mr", job.write(self.folder / "job.jhist", **how), *options)

    def assert_refused(self, arguments, *phrases):
        run = jobdoc("mr", *arguments)
        self.assertEqual((run.returncode, run.stdout), (3, ""), run.stderr)
        for phrase in phrases:
            self.assertIn(phrase, run.stderr)
