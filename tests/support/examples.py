"""The real runs in examples/, and variations of them."""
import functools
import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from support.binary import ROOT

EXAMPLES = ROOT / "examples"
SKEWED = EXAMPLES / "skewed-join.zstd"
SKEWED_ID = "app-20270102074441-0032"
FIXED = EXAMPLES / "skewed-join-fixed.zstd"
JHIST = EXAMPLES / "job_1798873949410_0001.jhist"


@functools.cache
def skewed_lines():
    return subprocess.run(["zstd", "-dc", SKEWED], stdout=subprocess.PIPE, check=True).stdout.splitlines(keepends=True)


def skewed_log(name="etl-01"):
    return b"".join(skewed_lines()).replace(b'"etl-01"', json.dumps(name).encode())


def running_log():
    """The log while its last job still runs."""
    lines = skewed_lines()
    return b"".join(lines[:max(i for i, line in enumerate(lines) if b'"SparkListenerJobEnd"' in line)])


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def assert_one_line(self, run, status, *parts):
        self.assertEqual(run.returncode, status, run.stderr)
        self.assertEqual(len(run.stderr.splitlines()), 1, run.stderr)
        for part in parts:
            self.assertIn(part, run.stderr)
