"""What to run, and what each run plants. A kind of fault is a rule id, or rule:cause for a failure."""

from dataclasses import dataclass, replace

from lab import Release, Workload


@dataclass(frozen=True)
class Case:
    workload: Workload
    note: str
    planted: tuple[str, ...] = ()
    also_true: tuple[str, ...] = ()  # follows from the job's shape, so is no false alarm
    near_miss: str | None = None  # the kind that this healthy run resembles


def fault(workload: Workload, kinds: str, note: str, also_true: str = "") -> Case:
    return Case(workload, note, planted=tuple(kinds.split()), also_true=tuple(also_true.split()))


def near_miss(workload: Workload, kind: str, note: str) -> Case:
    return Case(workload, note, near_miss=kind)


NO_AQE = {"spark.sql.adaptive.enabled": "false"}
SPECULATION = {"spark.speculation": "true"}
EAGER_SPECULATION = SPECULATION | {
    "spark.speculation.quantile": "0.2",
    "spark.speculation.multiplier": "1.1",
    "spark.speculation.efficiency.enabled": "false",
}


def dynamic_allocation(idle_timeout: str) -> dict[str, str]:
    return {
        "spark.dynamicAllocation.enabled": "true",
        "spark.dynamicAllocation.shuffleTracking.enabled": "true",
        "spark.dynamicAllocation.initialExecutors": "4",
        "spark.dynamicAllocation.maxExecutors": "4",
        "spark.dynamicAllocation.executorIdleTimeout": idle_timeout,
    }


def broadcast_timeout(seconds: int) -> dict[str, str]:
    return NO_AQE | {"spark.sql.broadcastTimeout": str(seconds)}


# fmt: off
CORPUS = [
    fault(Workload("slow-host", "RddJobs.slowHost slowPercent=600", 3, 2),
          "spark.slow-host", "one host of three is six times slower, in three jobs"),
    near_miss(Workload("uneven-hosts", "RddJobs.slowHost slowPercent=120", 3, 2),
              "spark.slow-host", "one host is 20% slower"),
    fault(Workload("idle-executors", "RddJobs.burstThenTrickle", 4, 1, conf=dynamic_allocation("1h")),
          "spark.idle-executors", "four executors are kept through 20 s of one-task jobs", "spark.low-parallelism"),
    near_miss(Workload("released-executors", "RddJobs.burstThenTrickle", 4, 1, conf=dynamic_allocation("1s")),
              "spark.idle-executors", "the same jobs, but idle executors are released"),
    fault(Workload("queued", "RddJobs.even tasks=24 taskMs=1500", queued_s=25),
          "spark.waiting", "the first job waits for the cluster to have room"),
    near_miss(Workload("briefly-queued", "RddJobs.even tasks=90 taskMs=2000",
                       conf={"spark.scheduler.minRegisteredResourcesRatio": "0"}),
              "spark.waiting", "the first job waits only for the executors to start"),
    fault(Workload("large-broadcast", "SqlJobs.broadcastTrips rows=1200000 micros=10", 2, 2, "1500m",
                   {"spark.driver.memory": "3g"}),
          "spark.large-broadcast", "a hint broadcasts 1.2 million wide rows, the larger side", "spark.driver-idle"),
    near_miss(Workload("modest-broadcast", "SqlJobs.broadcastTrips rows=20000 micros=200", 2, 2),
              "spark.large-broadcast", "a hint broadcasts 20,000 rows"),
    fault(Workload("unpruned-scan", "SqlJobs.dayByTimestamp", 1, 4),
          "spark.large-scan", "reads all 60 partitions to keep one day"),
    near_miss(Workload("pruned-scan", "SqlJobs.daysByPartition", 1, 4),
              "spark.large-scan", "filters on the partition column"),
    fault(Workload("python-udf", "python_udf.py each_trip", 1, 2),
          "spark.python-udf", "1.2 million rows pass through a CPU-bound Python UDF"),
    near_miss(Workload("python-udf-on-totals", "python_udf.py each_zone", 1, 4),
              "spark.python-udf", "the UDF sees 250 rows"),
    fault(Workload("futile-speculation", "RddJobs.mostlyLongTasks", 3, 4, conf=EAGER_SPECULATION),
          "spark.speculation", "two tasks in three are copied, and no copy can win"),
    near_miss(Workload("useful-speculation", "RddJobs.straggler slowMs=30000", 2, 2, conf=SPECULATION),
              "spark.speculation", "one copy overtakes a stuck task"),
    fault(Workload("heap-nearly-full", "RddJobs.holdMemory liveMb=920", 2, 2, "1g"),
          "spark.memory", "920 MiB stay live in a 1 GiB heap", "spark.gc"),
    near_miss(Workload("heap-half-full", "RddJobs.holdMemory liveMb=520", 2, 2, "1g"),
              "spark.memory", "520 MiB stay live in a 1 GiB heap"),
    fault(Workload("uncached-rdd", "RddJobs.reuse lastTaskMs=1000"),
          "spark.recomputation", "four actions compute the same RDD"),
    near_miss(Workload("cached-rdd", "RddJobs.reuse cache=1 lastTaskMs=8000"),
              "spark.recomputation", "four actions on a cached RDD"),
    fault(Workload("one-busy-executor", "RddJobs.pinnedToCache", 3, 2, conf={"spark.locality.wait": "60s"}),
          "spark.executors", "a long locality wait sends every task to one executor", "spark.idle-executors"),
    near_miss(Workload("locality-ignored", "RddJobs.pinnedToCache", 3, 1, conf={"spark.locality.wait": "0"}),
              "spark.executors", "tasks prefer one executor, but do not wait for it"),
    fault(Workload("broadcast-timeout", "SqlJobs.slowBroadcast", 1, 4, conf=broadcast_timeout(4)),
          "spark.failure:broadcast", "the broadcast side takes longer than its timeout"),
    near_miss(Workload("broadcast-in-time", "SqlJobs.slowBroadcast", 1, 4, conf=broadcast_timeout(60)),
              "spark.failure:broadcast", "the slow broadcast side finishes in time"),
    fault(Workload("missing-file", "SqlJobs.vanishingFile", 1, 4),
          "spark.failure:missing-data", "a listed file is gone when it is read"),
    near_miss(Workload("missing-file-ignored", "SqlJobs.vanishingFile", 1, 4,
                       conf={"spark.sql.files.ignoreMissingFiles": "true"}),
              "spark.failure:missing-data", "the missing file is skipped"),
    fault(Workload("cancelled", "RddJobs.cancelled"), "spark.failure:cancelled", "the only job is cancelled"),
    near_miss(Workload("preview-cancelled", "RddJobs.cancelsPreview", 1, 4),
              "spark.failure:cancelled", "the application cancels a side job and succeeds"),

    Case(Workload("cpu-bound", "RddJobs.cpuBound", 1, 2), "even CPU-bound tasks"),
    Case(Workload("overlapping-jobs", "RddJobs.overlapping", conf={"spark.scheduler.mode": "FAIR"}),
         "three threads submit jobs"),
    Case(Workload("even-join", "SqlJobs.evenJoin", 1, 4, "1g"), "a sort-merge join of two large tables"),
    fault(Workload("cpu-straggler", "RddJobs.cpuBound slowRounds=500000", 1, 2),
          "spark.straggler", "one task computes 20 times longer on the same number of rows"),
    fault(Workload("overlapping-skew", "RddJobs.overlapping hotPercent=40", 2, 4),
          "spark.skew", "one of three concurrent jobs has a hot key"),
    fault(Workload("skew-and-idle-driver", "RddJobs.hotKey hotPercent=30 driverMs=15000"),
          "spark.skew spark.driver-idle", "a hot key, then 15 s on the driver", "spark.idle-executors"),
    fault(Workload("tiny-tasks-and-straggler", "RddJobs.tinyTasksThenStraggler slowMs=16000", 2, 2),
          "spark.tiny-tasks spark.straggler", "5,000 empty tasks, then a job with one stuck task"),
    fault(Workload("exploding-join", "SqlJobs.explodingJoin", 1, 2),
          "spark.join-explosion", "two sides of 150,000 rows give 90 million", "spark.missed-broadcast"),
    fault(Workload("scattered-write", "SqlJobs.scatterWrite", 1, 2),
          "spark.small-files-write", "16 tasks each write to 70 partitions"),

    Case(Workload("pipeline-2.4", "RddJobs.pipeline", release=Release.SPARK_24), "three even stages"),
    fault(Workload("idle-driver-2.4", "RddJobs.driverPause driverMs=18000", 1, 4, release=Release.SPARK_24),
          "spark.driver-idle", "18 s on the driver between two jobs", "spark.idle-executors"),
    fault(Workload("bad-record-2.4", "RddJobs.badRecord", release=Release.SPARK_24),
          "spark.failure:user-code", "a NumberFormatException on one record"),
    Case(Workload("report-4.1", "SqlJobs.report", 1, 4, release=Release.SPARK_41), "a broadcast join and an aggregate"),
    fault(Workload("skewed-window-4.1", "SqlJobs.skewedWindow", 1, 4, "1g", release=Release.SPARK_41),
          "spark.skew", "one window holds 60% of the rows"),
    fault(Workload("coalesced-4.1", "RddJobs.coalesced", 2, 4, release=Release.SPARK_41),
          "spark.low-parallelism", "coalesce(2) leaves six of eight cores idle", "spark.idle-executors"),
    fault(Workload("out-of-memory-4.1", "RddJobs.holdMemory liveMb=900", 2, 2, "512m", release=Release.SPARK_41),
          "spark.failure:out-of-memory", "a lookup table outgrows the heap", "spark.memory spark.gc"),
]

# Faults that a setting alone can fix.
FIXABLE = [
    fault(Workload("join-skew", "SqlJobs.skewedJoin", 2, 3, "1g", {"spark.sql.adaptive.skewJoin.enabled": "false"}),
          "spark.skew", "one join key holds 60% of the rows, and skew handling is off"),
    fault(Workload("spill", "SqlJobs.distinctLegs", 1, 2, conf={"spark.sql.shuffle.partitions": "2"}),
          "spark.spill", "aggregates 9.6 million groups in two partitions"),
    fault(Workload("small-heap", "RddJobs.churn", 1, 1, "512m",
                   {"spark.executor.extraJavaOptions": "-XX:+UseParallelGC"}),
          "spark.gc", "the live set nearly fills the old generation"),
    fault(Workload("many-partitions", "SqlJobs.riderTotals micros=20", 1, 2,
                   conf=NO_AQE | {"spark.sql.shuffle.partitions": "4000"}),
          "spark.tiny-tasks", "4,000 shuffle partitions for 100,000 rows"),
    fault(Workload("few-partitions", "SqlJobs.evenJoin", 2, 4, "1g", {"spark.sql.shuffle.partitions": "2"}),
          "spark.low-parallelism", "two shuffle partitions on eight cores"),
    fault(Workload("large-splits", "SqlJobs.scanTrips", 1, 6,
                   conf={"spark.sql.files.maxPartitionBytes": "64m", "spark.sql.files.minPartitionNum": "1"}),
          "spark.low-parallelism", "twelve files are packed into two splits on six cores"),
    fault(Workload("broadcast-off", "SqlJobs.legsJoinZones", 1, 2, "2g",
                   {"spark.sql.autoBroadcastJoinThreshold": "-1"}),
          "spark.missed-broadcast", "shuffles and sorts 24 million rows to join 250"),
    fault(Workload("large-heap", "RddJobs.even tasks=48 taskMs=1500", 2, 2, "12g"),
          "spark.memory", "12 GiB executors that hold nothing"),
    fault(Workload("stuck-task", "RddJobs.straggler slowMs=30000"),
          "spark.straggler", "one attempt is stuck, and speculation is off"),
    fault(Workload("file-a-task", "SqlJobs.readPings", 1, 2, conf={"spark.sql.files.maxPartitionBytes": "64k"}),
          "spark.small-files-read", "2,500 small files, one to a task", "spark.tiny-tasks"),
]
# fmt: on

# Six JVMs start more slowly than two when they share a machine, as they would not on a cluster.
# So the first job is held until a fixed time, which makes start-up the same at each count.
SIZING = {
    job: [
        replace(Workload(job, f"RddJobs.{job} startAtMs=12000", cores=1), name=f"{job}-{count}", executors=count)
        for count in (2, 4, 6)
    ]
    for job in ("pipeline", "iterate", "diamond")
}
