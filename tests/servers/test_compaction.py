"""Runs the SQL that `jobdoc files` prints in the real spark-sql shell, with a Hive metastore."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from support.binary import jobdoc, report
from support.servers.process import tool

CITIES = r"""element_at(array('São Paulo', 'it\'s\073 a/b\\', concat('$', '{env:HOME}'), NULL), int(id % 4) + 1)"""
SETUP = f"""
CREATE DATABASE d;
SET hive.exec.dynamic.partition.mode=nonstrict;
CREATE TABLE d.visits USING parquet PARTITIONED BY (day, city) AS
  SELECT id, int(id % 8 DIV 4) AS day, {CITIES} AS city FROM range(0, 400, 1, 3);
INSERT INTO d.visits VALUES (1000, 9, 'fine');
CREATE TABLE d.lines (id BIGINT) PARTITIONED BY (ds STRING) STORED AS TEXTFILE;
INSERT INTO d.lines SELECT id, IF(id = 0, 'fine', 'bad') FROM range(0, 100, 1, 5);
CREATE TABLE d.flat USING orc AS SELECT id FROM range(0, 100, 1, 5);
CREATE TABLE d.static USING parquet OPTIONS (partitionOverwriteMode 'static') PARTITIONED BY (ds) AS
  SELECT id, IF(id = 0, 'fine', 'bad') AS ds FROM range(0, 100, 1, 5);
CREATE TABLE d.spark_buckets USING parquet CLUSTERED BY (id) INTO 4 BUCKETS AS SELECT id FROM range(0, 100, 1, 2);
CREATE TABLE d.hive_buckets (id BIGINT) CLUSTERED BY (id) INTO 4 BUCKETS STORED AS TEXTFILE LOCATION '@DATABASE/hive_buckets';
CREATE TABLE d.padded (id BIGINT, hour INT) USING csv PARTITIONED BY (hour) LOCATION '@DATABASE/padded';
ALTER TABLE d.padded RECOVER PARTITIONS;
"""
TABLES = ("visits", "lines", "flat", "static", "spark_buckets", "hive_buckets", "padded")
ROWS = "".join(f"SELECT 'ROWS', '{name}', count(*), sum(hash(*)) FROM d.{name};\n" for name in TABLES)


class Compaction(unittest.TestCase):
    @classmethod
    def spark_sql(cls, script):
        """Carries on after an error, as when a script is pasted: even then no row may be lost."""
        home = tool(os.environ.get("JOBDOC_TEST_SPARK", "spark35")) / "pyspark"
        (cls.folder / "script.sql").write_text(script)
        run = subprocess.run(
            [home / "bin" / "spark-sql", "--master", "local[1]", "--conf", "spark.ui.enabled=false",
             "--conf", "spark.sql.shuffle.partitions=4", "--conf", "spark.sql.codegen.wholeStage=false",
             "--conf", "spark.driver.host=127.0.0.1", "--conf", f"spark.sql.warehouse.dir={cls.folder}/warehouse",
             "--driver-java-options", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dderby.system.durability=test",
             "--hiveconf", "hive.cli.errors.ignore=true", "-f", "script.sql"],
            cwd=cls.folder, capture_output=True, text=True, timeout=900,
            env={"PATH": os.environ["PATH"], "SPARK_HOME": str(home), "SPARK_LOCAL_IP": "127.0.0.1", "LANG": "C.UTF-8"})
        rows = {cells[1]: (int(cells[2]), cells[3]) for cells in map(str.split, run.stdout.splitlines()) if cells[:1] == ["ROWS"]}
        assert set(rows) == set(TABLES), run.stderr[-4000:]
        return rows, run.stderr

    @classmethod
    def listing(cls):
        return {table["name"]: table for table in report("files", *cls.arguments)["tables"]}

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        database = cls.folder / "warehouse" / "d.db"
        (cls.folder / "config.toml").write_text("[files]\nsmall_files = [3, 10, 100, 1000]\n")
        cls.arguments = (database, "--config", cls.folder / "config.toml")
        for folder in ("hive_buckets", "padded/hour=07"):  # As Hive would have written them.
            (database / folder).mkdir(parents=True)
            for number in range(4):
                (database / folder / f"00000{number}_0").write_text(f"{number}\n")
        cls.rows_before, _ = cls.spark_sql(SETUP.replace("@DATABASE", str(database)) + ROWS)
        cls.before = cls.listing()
        cls.untouched = sorted(database.glob("*/**/*=fine/part-*"))
        cls.rows_after, cls.errors = cls.spark_sql(jobdoc("files", *cls.arguments, "--sql").stdout + ROWS)
        cls.after = cls.listing()

    def test_every_table_keeps_its_rows(self):
        self.assertEqual(self.rows_after, self.rows_before)
        self.assertEqual([self.rows_before[name][0] for name in TABLES], [401, 100, 100, 100, 100, 4, 4])

    def test_rewrites_leave_the_files_that_were_foreseen(self):
        for name, method, files in (("visits", "insert-overwrite", 9), ("lines", "insert-overwrite", 2), ("flat", "rebuild", 1)):
            with self.subTest(name):
                self.assertEqual(self.before[name]["compaction"]["method"], method)
                self.assertGreater(self.before[name]["files"], 2 * files)
                self.assertEqual((self.before[name]["files_after"], self.after[name]["files"]), (files, files), self.errors[-3000:])
                self.assertTrue(any(other.startswith(f"{name}_backup_") for other in self.after))

    def test_other_partitions_are_not_rewritten(self):
        self.assertEqual(len(self.untouched), 3)
        self.assertTrue(all(file.exists() for file in self.untouched))

    def test_spark_refuses_what_a_listing_cannot_show(self):
        for name in ("static", "hive_buckets", "padded"):
            self.assertIsNotNone(self.before[name]["compaction"]["sql"])
            self.assertEqual(self.after[name]["files"], self.before[name]["files"], name)
        self.assertIn("bucketing.maxBuckets", self.errors)
        self.assertNotIn("the row counts differ", self.errors.replace("'the row counts differ'", ""))

    def test_sparks_buckets_are_recognised(self):
        table = self.before["spark_buckets"]
        self.assertEqual((table["layout"], table["compaction"]["sql"]), ("bucketed", None))
