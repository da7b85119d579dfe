"""Spark's real History Server on loopback."""
import contextlib
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from support.servers.process import DIRECT, free_ports, tool


def spark_home(release="spark35"):
    return next(path.parent for path in tool(release).rglob("pyspark/jars"))


def listed_attempts(url):
    """How many attempts the server or UI at `url` lists; None while it does not answer."""
    try:
        with DIRECT.open(f"{url}/api/v1/applications", timeout=10) as reply:
            return sum(len(application["attempts"]) for application in json.load(reply))
    except (OSError, ValueError):
        return None


@contextlib.contextmanager
def spark_process(arguments, url, attempts, release="spark35"):
    """Runs a Spark class until the block ends, once it lists `attempts` application attempts at `url`."""
    java = tool("jdk8") / "bin" / "java" if release == "spark24" else "java"
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        process = subprocess.Popen([java, "-cp", f"{spark_home(release)}/jars/*", *arguments], cwd=folder,
                                   env={"SPARK_LOCAL_IP": "127.0.0.1", "PATH": os.environ["PATH"]},
                                   stdin=subprocess.PIPE, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + 300
            while (listed_attempts(url) or 0) < attempts:
                if process.poll() is not None or time.monotonic() > deadline:
                    output.seek(0)
                    raise RuntimeError(f"Spark did not start:\n{output.read().decode(errors='replace')[-3000:]}")
                time.sleep(0.25)
            yield url
        finally:
            process.kill()
            process.communicate()


def history_server(logs, attempts=1, release="spark35", conf=None, jvm=("-XX:TieredStopAtLevel=1",)):
    """A context that gives the URL of a server on the folder `logs`, once it lists `attempts` logs.

    The default `jvm` options start it sooner; a benchmark passes none.
    """
    port, = free_ports(1)
    settings = {"spark.history.ui.port": port, "spark.history.fs.logDirectory": Path(logs).resolve().as_uri(),
                "spark.port.maxRetries": 0} | (conf or {})
    arguments = [*jvm, *(f"-D{key}={value}" for key, value in settings.items()),
                 "org.apache.spark.deploy.history.HistoryServer"]
    return spark_process(arguments, f"http://127.0.0.1:{port}", attempts, release)
