"""Runs a workload on a real standalone Spark cluster whose hosts are loopback addresses."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from pathlib import Path

from event_log import read_run

JOBS = Path(__file__).resolve().parent / "jobs"
TOOL = JOBS.parents[2] / "scripts" / "tool"
DRIVER_HOST = "127.0.0.1"
WORKER_HOSTS = ("127.0.0.2", "127.0.0.3", "127.0.0.4")
# Many JVMs share few cores, so each does as little as it can at start-up.
LIGHT_JVM = "-XX:TieredStopAtLevel=1 -XX:-UsePerfData -Djava.net.preferIPv4Stack=true"
PLAIN_EVENT_LOG = {
    "spark.eventLog.enabled": "true",
    "spark.eventLog.compress": "false",
    "spark.eventLog.rolling.enabled": "false",
}
START_TIMEOUT_S = 120
RUN_TIMEOUT_S = 400


class Release(Enum):
    """The values are names for scripts/tool."""

    SPARK_24 = "spark24"
    SPARK_35 = "spark35"
    SPARK_41 = "spark41"


@dataclass(frozen=True)
class Workload:
    name: str
    job: str  # "Class.method name=number ..." or "script.py argument"
    executors: int = 2
    cores: int = 3
    memory: str = "640m"
    conf: Mapping[str, str] = field(default_factory=dict)
    release: Release = Release.SPARK_35
    queued_s: int = 0  # the cluster has no worker for this long after the submission

    def settings(self) -> dict[str, str]:
        return {
            "spark.executor.cores": str(self.cores),
            "spark.cores.max": str(self.executors * self.cores),
            "spark.executor.memory": self.memory,
            "spark.scheduler.minRegisteredResourcesRatio": "0" if self.queued_s else "1",
            "spark.eventLog.logStageExecutorMetrics": "true",
            "spark.executor.metrics.pollingInterval": "500ms",
            **self.conf,
        }


@cache
def tool(name: str) -> Path:
    return Path(subprocess.check_output([TOOL, name], text=True).strip())


def spark_home(release: Release) -> Path:
    return tool(release.value) / "pyspark"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((DRIVER_HOST, 0))
        return int(probe.getsockname()[1])


def await_text(output: Path, text: str) -> None:
    deadline = time.monotonic() + START_TIMEOUT_S
    while text not in output.read_text():
        if time.monotonic() > deadline:
            raise RuntimeError(f"{output.stem} did not start:\n{output.read_text()}")
        time.sleep(0.2)


class Lab:
    """Builds the jobs and tables and starts a cluster for each release, all on first use. Threads may share it."""

    def __init__(self, scratch: Path, cleanup: ExitStack) -> None:
        self._scratch = scratch
        self._cleanup = cleanup
        self._warehouse = scratch / "warehouse"
        self._class_archive = scratch / "classes.jsa"
        self._masters: dict[Release, str] = {}
        self._setup = threading.Lock()

    def run(self, workload: Workload, log: Path) -> None:
        """Leaves the event log at `log`, whether the job succeeds or fails."""
        release = workload.release
        with ExitStack() as private:
            with self._setup:
                self._prepare(release)
                if not workload.queued_s and release not in self._masters:
                    self._masters[release] = self._start_master(release, self._cleanup)
                    self._start_workers(release, self._masters[release], self._cleanup)
            master = self._start_master(release, private) if workload.queued_s else self._masters[release]
            events = Path(tempfile.mkdtemp(dir=self._scratch))
            logging = PLAIN_EVENT_LOG | {"spark.eventLog.dir": events.as_uri()}
            driver = private.enter_context(self._submit(workload, master, logging))
            if workload.queued_s:
                time.sleep(workload.queued_s)
                self._start_workers(release, master, private)
            driver.wait(RUN_TIMEOUT_S)
        written = [path for path in events.iterdir() if not path.name.startswith(".")]
        if not written or (driver.returncode != 0 and not read_run(written[0]).failed):
            raise RuntimeError(f"{workload.name} failed outside any job:\n{self._output(workload.name).read_text()}")
        log.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(written[0], log)

    def _prepare(self, release: Release) -> None:
        if not self._warehouse.exists():
            self._compile(Release.SPARK_35)
            # Later JVMs map this run's classes instead of loading them, and so start sooner.
            archive = {"spark.driver.extraJavaOptions": f"-XX:ArchiveClassesAtExit={self._class_archive}"}
            with self._submit(Workload("tables", "SqlJobs.createTables"), "local[2]", archive) as driver:
                if driver.wait(RUN_TIMEOUT_S) != 0:
                    raise RuntimeError(f"could not create the tables:\n{self._output('tables').read_text()}")
        self._compile(release)

    def _jar(self, release: Release) -> Path:
        return self._scratch / f"{release.value}.jar"

    def _output(self, name: str) -> Path:
        return self._scratch / f"{name}.out"

    def _compile(self, release: Release) -> None:
        if self._jar(release).exists():
            return
        classes = tempfile.mkdtemp(dir=self._scratch)
        java = "8" if release is Release.SPARK_24 else "17"
        subprocess.run(
            ["javac", "-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "--release", java, "-d", classes]
            + ["-cp", f"{spark_home(release)}/jars/*", *map(str, JOBS.glob("*.java"))],
            check=True,
        )
        subprocess.run(["jar", "cf", self._jar(release), "-C", classes, "."], check=True)

    def _start_master(self, release: Release, owner: ExitStack) -> str:
        port = free_port()
        command = ["spark-class", "org.apache.spark.deploy.master.Master", "--port", str(port)]
        command += ["--host", DRIVER_HOST, "--webui-port", "0"]
        owner.enter_context(self._process(release, command, f"master-{port}", DRIVER_HOST))
        await_text(self._output(f"master-{port}"), "ALIVE")
        return f"spark://{DRIVER_HOST}:{port}"

    def _start_workers(self, release: Release, master: str, owner: ExitStack) -> None:
        outputs = []
        for host in WORKER_HOSTS:
            folder = Path(tempfile.mkdtemp(prefix="worker-", dir=self._scratch))
            command = ["spark-class", "org.apache.spark.deploy.worker.Worker", "--host", host, "--webui-port", "0"]
            command += ["--cores", "32", "--memory", "64g", "--work-dir", str(folder), master]
            owner.enter_context(self._process(release, command, folder.name, host))
            outputs.append(self._output(folder.name))
        for output in outputs:
            await_text(output, "Successfully registered")

    @contextmanager
    def _submit(self, workload: Workload, master: str, extra: Mapping[str, str]) -> Iterator[subprocess.Popen[bytes]]:
        command = ["spark-submit", "--master", master, "--name", workload.name]
        for key, value in {"spark.ui.enabled": "false", **workload.settings(), **extra}.items():
            command += ["--conf", f"{key}={value}"]
        program, *arguments = workload.job.split()
        if program.endswith(".py"):
            command += [str(JOBS / program), str(self._warehouse), *arguments]
        else:
            command += ["--class", "Job", str(self._jar(workload.release)), str(self._warehouse), program, *arguments]
        with self._process(workload.release, command, workload.name, DRIVER_HOST) as driver:
            yield driver

    @contextmanager
    def _process(self, release: Release, command: list[str], name: str, host: str) -> Iterator[subprocess.Popen[bytes]]:
        environment = {
            **os.environ,
            "SPARK_HOME": str(spark_home(release)),
            "SPARK_SCALA_VERSION": {Release.SPARK_24: "2.11", Release.SPARK_35: "2.12"}.get(release, "2.13"),
            "SPARK_LOCAL_IP": host,
            "SPARK_LOCAL_HOSTNAME": host,
            "SPARK_LOCAL_DIRS": str(self._scratch),
            "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
            "PYSPARK_PYTHON": sys.executable,
            "JAVA_TOOL_OPTIONS": LIGHT_JVM,
            "TZ": "UTC",
        }
        if release is Release.SPARK_24:
            environment["JAVA_HOME"] = str(tool("jdk8"))
        if release is Release.SPARK_35 and self._class_archive.exists():
            environment["JAVA_TOOL_OPTIONS"] += f" -XX:SharedArchiveFile={self._class_archive} -Xlog:cds*=off"
        command = [str(spark_home(release) / "bin" / command[0]), *command[1:]]
        with (
            self._output(name).open("w") as output,
            subprocess.Popen(command, env=environment, cwd=self._scratch, stdout=output, stderr=output) as process,
        ):
            try:
                yield process
            finally:
                process.terminate()


@contextmanager
def open_lab() -> Iterator[Lab]:
    with ExitStack() as cleanup:
        scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="spark-lab-", ignore_cleanup_errors=True))
        yield Lab(Path(scratch), cleanup)
