import java.util.Collections;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs one job of three tasks, and keeps its UI up until its input ends. */
public class Idle {
  public static void main(String[] args) throws Exception {
    new JavaSparkContext(new SparkConf()).parallelize(Collections.nCopies(3, 1), 3).count();
    System.in.read();
    System.exit(0);
  }
}
