import java.io.FileOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.io.CompressionCodec$;

/** Compress CODEC FROM TO: writes a log as Spark does with spark.eventLog.compression.codec set. */
public class Compress {
  public static void main(String[] args) throws Exception {
    try (OutputStream out = CompressionCodec$.MODULE$.createCodec(new SparkConf(), args[0])
        .compressedOutputStream(new FileOutputStream(args[2]))) {
      Files.copy(Path.of(args[1]), out);
    }
  }
}
