import java.util.Collections;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Writes a large event log: rounds of a SQL query and an RDD job, both of near-empty tasks. */
public class Nightly {
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    JavaSparkContext context = new JavaSparkContext(spark.sparkContext());
    context.setLogLevel("WARN");
    for (int round = 0; round < Integer.parseInt(args[0]); round++) {
      spark.sql(round % 4 == 0
          ? "select id % 13 k, sum(id) from range(0, 20000, 1, 60) group by 1"
          : "select id from range(0, 20000, 1, 90) where id % 1000 = 7").collectAsList();
      context.parallelize(Collections.nCopies(200, 1), 200).count();
    }
    spark.stop();
  }
}
