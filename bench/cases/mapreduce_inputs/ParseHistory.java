import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser;

/** Reads a history file as the JobHistory Server does, and fails unless it holds the given number of tasks. */
public class ParseHistory {
  public static void main(String[] arguments) throws Exception {
    FileSystem files = FileSystem.getLocal(new Configuration()).getRawFileSystem();
    JobHistoryParser parser = new JobHistoryParser(files, arguments[0]);
    int tasks = parser.parse().getAllTasks().size();
    if (parser.getParseException() != null) throw parser.getParseException();
    if (tasks != Integer.parseInt(arguments[1])) throw new IllegalStateException("read " + tasks + " tasks");
  }
}
