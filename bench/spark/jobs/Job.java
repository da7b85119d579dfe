import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.stream.*;
import org.apache.spark.api.java.*;
import org.apache.spark.sql.*;

/** Runs one job, and holds what all jobs share. Arguments: WAREHOUSE Class.method [name=number ...] */
public class Job {
  static String warehouse;
  static SparkSession spark;
  static JavaSparkContext context;
  private static final Map<String, Integer> ARGUMENTS = new HashMap<>();
  private static final ThreadLocal<long[]> OWED_MICROS = ThreadLocal.withInitial(() -> new long[1]);

  public static void main(String[] args) throws Throwable {
    warehouse = args[0];
    String[] target = args[1].split("\\.");
    for (int i = 2; i < args.length; i++) {
      String[] pair = args[i].split("=");
      ARGUMENTS.put(pair[0], Integer.valueOf(pair[1]));
    }
    spark = SparkSession.builder().getOrCreate();
    context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    context.setLogLevel("WARN");
    sleep(context.startTime() + argument("startAtMs") - System.currentTimeMillis());
    try {
      Class.forName(target[0]).getDeclaredMethod(target[1]).invoke(null);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } finally {
      spark.stop();
    }
  }

  /** Zero when not given. Only the driver has arguments, so read them outside a task. */
  static int argument(String name) { return ARGUMENTS.getOrDefault(name, 0); }

  /** Per-row work that takes task time but no CPU, so that two cores can act as many. */
  static long work(long value, long micros) {
    long[] owed = OWED_MICROS.get();
    owed[0] += micros;
    if (owed[0] >= 25_000) {
      long millis = owed[0] / 1000;
      owed[0] %= 1000;
      sleep(millis);
    }
    return Math.abs(value % 1000);
  }

  /** Per-row work that does use the CPU. */
  static long compute(long value, int rounds) {
    for (int i = 0; i < rounds; i++) value = (value ^ value >>> 29) * 0x9E3779B97F4A7C15L + i;
    return value & 1023;
  }

  static void sleep(long millis) {
    try {
      Thread.sleep(Math.max(0, millis));
    } catch (InterruptedException e) {
      throw new RuntimeException(e);
    }
  }

  /** The numbers from 0 to partitions * rows, in equal partitions. */
  static JavaRDD<Long> numbers(int partitions, int rows) {
    return context.parallelize(IntStream.range(0, partitions).boxed().collect(Collectors.toList()), partitions)
        .flatMap(p -> LongStream.range((long) p * rows, (p + 1L) * rows).iterator());
  }

  /** One job of equal sleeping tasks. */
  static void evenJob(int tasks, int millis) { numbers(tasks, 1000).map(n -> work(n, millis)).reduce(Long::sum); }

  static void together(Runnable... jobs) throws InterruptedException {
    List<Thread> threads = Arrays.stream(jobs).map(Thread::new).collect(Collectors.toList());
    threads.forEach(Thread::start);
    for (Thread thread : threads) thread.join();
  }
}
