"""An installed jobdoc, with only what was installed beside it. scripts/check-install runs this."""
import unittest
from pathlib import Path

from support.binary import BINARY, jobdoc, report

SHARE = Path(BINARY).parents[1] / "share"
EXAMPLES = SHARE / "doc" / "jobdoc" / "examples"
SKEWED = EXAMPLES / "skewed-join.zstd"


class Installed(unittest.TestCase):
    def test_diagnoses_both_engines(self):
        self.assertEqual(report("spark", SKEWED)["findings"][0]["rule"], "spark.skew")
        self.assertEqual(report("mr", *EXAMPLES.glob("*.jhist"))["findings"][0]["rule"], "mr.skew")

    def test_every_format_and_the_gate(self):
        for style in ("table", "json", "markdown", "html", "junit", "csv"):
            run = jobdoc("spark", SKEWED, "--format", style, "--fail-on", "moderate")
            self.assertEqual(run.returncode, 1, run.stderr)
            self.assertIn("spark.skew", run.stdout)

    def test_diff_and_fleet(self):
        self.assertIn("skewJoin", jobdoc("diff", SKEWED, EXAMPLES / "skewed-join-fixed.zstd").stdout)
        self.assertEqual(report("fleet", EXAMPLES)["runs"], 3)

    def test_man_pages_completions_and_schema(self):
        self.assertEqual((SHARE / "man/man1/jobdoc-spark.1").read_text(), jobdoc("help", "spark", "--man").stdout)
        self.assertTrue((SHARE / "man/man1/jobdoc.1").is_file())
        self.assertTrue((SHARE / "jobdoc/report.schema.json").is_file())
        for shell, path in {"bash": "bash-completion/completions/jobdoc", "zsh": "zsh/vendor-completions/_jobdoc",
                            "fish": "fish/vendor_completions.d/jobdoc.fish"}.items():
            self.assertEqual((SHARE / path).read_text(), jobdoc("completions", shell).stdout)
