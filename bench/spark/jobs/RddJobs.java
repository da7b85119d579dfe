import java.util.*;
import org.apache.spark.*;
import org.apache.spark.api.java.*;
import scala.Tuple2;

/** Jobs on the RDD API. With 1,000 rows a task, microseconds a row are milliseconds a task. */
public class RddJobs extends Job {
  private static final List<byte[]> LOOKUP_TABLE = new ArrayList<>();

  static void even() { evenJob(argument("tasks"), argument("taskMs")); }

  /** Three stages of different widths. */
  static void pipeline() {
    numbers(36, 12_000).mapToPair(n -> new Tuple2<>(n % 24_000, work(n, 125))).reduceByKey(Long::sum, 24)
        .mapToPair(t -> new Tuple2<>(t._1 % 1200, work(t._2, 1250))).reduceByKey(Long::sum, 12)
        .map(t -> work(t._2, 10_000)).reduce(Long::sum);
  }

  /** Rounds of tasks of mixed lengths, with driver work between them. */
  static void iterate() {
    for (int round = 0; round < 4; round++) {
      numbers(17, 1000).map(n -> work(n, 700 + n / 1000 * 7 % 11 * 120)).reduce(Long::sum);
      sleep(700);
    }
  }

  /** Two branches that run at once and meet in a join, then a narrow last job. */
  static void diamond() {
    JavaPairRDD<Long, Long> wide = numbers(30, 1000).mapToPair(n -> new Tuple2<>(n, work(n, 1400)));
    JavaPairRDD<Long, Long> narrow = numbers(3, 10_000).mapToPair(n -> new Tuple2<>(n, work(n, 700)));
    wide.join(narrow, 10).map(t -> work(t._1, 700)).reduce(Long::sum);
    evenJob(2, 3000);
  }

  static void cpuBound() {
    int slowRounds = argument("slowRounds");
    numbers(12, 10_000).map(n -> compute(n, slowRounds > 0 && n / 10_000 == 9 ? slowRounds : 25_000)).reduce(Long::sum);
  }

  /** A shuffle in which one key holds hotPercent of the rows, then an idle driver and a short job. */
  static void hotKey() {
    int hotPercent = argument("hotPercent");
    numbers(12, 50_000).mapToPair(n -> new Tuple2<>(n % 100 < hotPercent ? 7 : n / 100, Long.toHexString(n * n * n)))
        .partitionBy(new HashPartitioner(24)).map(t -> work(t._1, 90)).reduce(Long::sum);
    sleep(argument("driverMs"));
    evenJob(6, 1000);
  }

  static void overlapping() throws InterruptedException {
    boolean skewed = argument("hotPercent") > 0;
    together(() -> evenJob(30, 1200),
        () -> { for (int i = 0; i < 5; i++) evenJob(4, 900); },
        () -> { if (skewed) hotKey(); else evenJob(36, 1000); });
  }

  /** The first attempt of one task takes slowMs, whatever its input. */
  static void straggler() {
    int slowMs = argument("slowMs");
    numbers(36, 1000).map(n -> {
      TaskContext task = TaskContext.get();
      return work(n, task.partitionId() == 20 && task.attemptNumber() == 0 ? slowMs : 1500);
    }).reduce(Long::sum);
  }

  static void tinyTasksThenStraggler() {
    evenJob(5000, 0);
    straggler();
  }

  /** Every task on one host takes slowPercent of the usual time. */
  static void slowHost() {
    int slowPercent = argument("slowPercent");
    for (int round = 0; round < 3; round++)
      numbers(24, 1000).map(n -> {
        boolean slow = SparkEnv.get().blockManager().blockManagerId().host().endsWith(".3");
        return work(n, slow ? 10L * slowPercent : 1000);
      }).reduce(Long::sum);
  }

  /** Most tasks are long by nature, so a speculative copy can never win. */
  static void mostlyLongTasks() {
    for (int round = 0; round < 4; round++)
      numbers(9, 1000).map(n -> work(n, n < 3000 ? 700 : 4500)).reduce(Long::sum);
  }

  static void burstThenTrickle() {
    evenJob(20, 1000);
    for (int i = 0; i < 4; i++) evenJob(1, 5000);
  }

  static void driverPause() {
    evenJob(16, 1200);
    sleep(argument("driverMs"));
    evenJob(16, 1200);
  }

  static void coalesced() { numbers(32, 1000).map(n -> work(n, 1100)).coalesce(2).reduce(Long::sum); }

  /** Every task prefers the one executor that caches a small model. */
  static void pinnedToCache() {
    JavaRDD<Long> model = numbers(1, 1).cache();
    model.count();
    model.cartesian(numbers(42, 1000)).map(t -> work(t._2, 1000)).reduce(Long::sum);
  }

  /** Four actions on one costly RDD. */
  static void reuse() {
    JavaRDD<Long> features = numbers(12, 20_000).map(n -> work(n, 110) + n);
    if (argument("cache") > 0) features.cache();
    features.count();
    features.reduce(Long::max);
    features.filter(n -> n % 3 == 0).count();
    features.map(n -> n % 10).countByValue();
    evenJob(6, argument("lastTaskMs"));
  }

  private static synchronized void loadLookupTable(int megabytes) {
    // Each array fills one G1 region, so the collector never copies it.
    while (LOOKUP_TABLE.size() < megabytes) LOOKUP_TABLE.add(new byte[(1 << 20) - 64]);
  }

  /** Each executor keeps liveMb on its heap. */
  static void holdMemory() {
    int liveMb = argument("liveMb");
    numbers(32, 1000).map(n -> {
      loadLookupTable(liveMb);
      return work(n, 1800);
    }).reduce(Long::sum);
  }

  /** Keeps replacing a live set of 330 MB of small objects. */
  static void churn() {
    numbers(6, 1).map(p -> {
      long[][] window = new long[3_900_000][];
      for (int i = 0; i < 11_000_000; i++) window[i % window.length] = new long[8];
      return work(window[p.intValue()].length, 400_000);
    }).reduce(Long::sum);
  }

  static void badRecord() {
    numbers(24, 1000).map(n -> work(n, 1200) + Long.parseLong(n == 19_500 ? "n/a" : "1")).reduce(Long::sum);
  }

  static void cancelled() {
    new Timer(true).schedule(new TimerTask() {
      @Override public void run() { context.cancelAllJobs(); }
    }, 9000);
    evenJob(60, 1500);
  }

  /** Drops a preview that it no longer needs, and carries on. */
  static void cancelsPreview() {
    JavaFutureAction<Long> preview = numbers(1, 1000).map(n -> work(n, 1500)).countAsync();
    sleep(700);
    preview.cancel(true);
    evenJob(40, 1500);
  }
}
