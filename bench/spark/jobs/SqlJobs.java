import static org.apache.spark.sql.functions.*;

import java.io.IOException;
import java.nio.file.*;
import java.util.Collections;
import org.apache.spark.sql.*;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/** Jobs on the SQL API, over the tables of a taxi firm. */
public class SqlJobs extends Job {
  static void createTables() throws IOException {
    save(spark.sql("select id trip_id, cast(pmod(hash(id, 1), 300000) as long) rider_id,"
        + " cast(if(pmod(hash(id, 2), 100) < 60, 0, pmod(hash(id, 3), 300000)) as long) payer_id,"
        + " cast(pmod(hash(id, 4), 250) as long) zone_id, cast(pmod(hash(id, 5), 9000) as long) fare,"
        + " md5(string(id)) note from range(0, 1200000, 1, 12)"), "trips");
    save(spark.sql("select id rider_id, pmod(hash(id), 40) city, sha2(string(id), 256) profile"
        + " from range(0, 300000, 1, 4)"), "riders");
    save(spark.sql("select id zone_id, pmod(hash(id), 12) borough from range(0, 250, 1, 1)"), "zones");
    spark.sql("select id, timestamp_seconds(1700006400 + id * 4.32) seen, md5(string(id)) page"
        + " from range(0, 1200000, 1, 4)").withColumn("day", to_date(col("seen")))
        .write().partitionBy("day").parquet(warehouse + "/clicks");
    writePings(Paths.get(warehouse, "pings"), 2500, 20);
    // Loads the classes of joins and aggregates, for the class archive that this run leaves.
    query("select city, sum(work(fare, 0)) from trips join riders using (rider_id) join zones using (zone_id)"
        + " where trip_id < 1000 group by city", "trips", "riders", "zones");
  }

  static void report() {
    query("select borough, sum(work(crc32(note), 70)) from trips join zones using (zone_id) group by borough",
        "trips", "zones");
  }

  static void evenJoin() { joinRiders("rider_id", 70); }

  static void skewedJoin() { joinRiders("payer_id", 40); }

  private static void joinRiders(String key, int micros) {
    query("select city, sum(work(crc32(concat(note, profile)), " + micros + ")) from trips t join riders r"
        + " on t." + key + " = r.rider_id group by city", "trips", "riders");
  }

  static void skewedWindow() {
    query("select sum(work(n + crc32(note), 25)) from (select note,"
        + " rank() over (partition by payer_id order by fare) n from trips)", "trips");
  }

  static void legsJoinZones() {
    query("select sum(borough * leg + fare) from (select zone_id, fare, explode(sequence(1, 20)) leg from trips)"
        + " join zones using (zone_id)", "trips", "zones");
  }

  static void explodingJoin() {
    query("select /*+ merge(a) */ sum(if(a.note < b.note, a.fare, b.fare)) from trips a join trips b using (zone_id)"
        + " where a.trip_id % 8 = 0 and b.trip_id % 8 = 1", "trips");
  }

  static void distinctLegs() {
    open("trips");
    spark.sql("select trip_id, note, explode(sequence(1L, 8L)) leg from trips").repartition(col("trip_id"), col("leg"))
        .groupBy("trip_id", "leg", "note").count().write().format("noop").mode("overwrite").save();
  }

  static void riderTotals() {
    query("select sum(work(total, " + argument("micros") + ")) from (select rider_id, sum(fare) total from trips"
        + " where zone_id < 25 group by rider_id)", "trips");
  }

  static void scanTrips() { query("select sum(work(crc32(note), 45)) from trips", "trips"); }

  static void broadcastTrips() {
    query("select /*+ broadcast(t) */ city, sum(work(crc32(concat(route, profile)), " + argument("micros") + "))"
        + " from riders r join (select trip_id, repeat(note, 8) route from trips where trip_id < " + argument("rows")
        + ") t on t.trip_id = r.rider_id % " + argument("rows") + " group by city", "trips", "riders");
  }

  static void slowBroadcast() {
    query("select /*+ broadcast(r) */ sum(work(fare + risk, 35)) from trips join (select rider_id,"
        + " work(rider_id, 1000) risk from riders where rider_id % 12 = 0) r using (rider_id)", "trips", "riders");
  }

  /** Wants one day of sixty, but names it by the timestamp. The sleep stands for slow storage. */
  static void dayByTimestamp() {
    query("select count(*), max(page) from clicks where work(id, 60) >= 0"
        + " and date_format(seen, 'yyyy-MM-dd') = '2023-12-01'", "clicks");
  }

  static void daysByPartition() {
    query("select count(*), max(page) from clicks where work(id, 240) >= 0"
        + " and day between '2023-12-01' and '2023-12-12'", "clicks");
  }

  static void readPings() { sumPings(pings(Paths.get(warehouse, "pings")), 100); }

  /** Another process removes a file after Spark has listed it. */
  static void vanishingFile() throws IOException {
    Path folder = Paths.get(output());
    writePings(folder, 16, 10_000);
    Dataset<Row> listed = pings(folder);
    Files.delete(folder.resolve("part-13.json"));
    sumPings(listed, 350);
  }

  static void scatterWrite() {
    open("trips");
    spark.sql("select *, zone_id % 70 area from trips where trip_id % 20 = 0").repartition(16)
        .write().partitionBy("area").parquet(output());
  }

  private static void writePings(Path folder, int files, int rows) throws IOException {
    Files.createDirectories(folder);
    for (int file = 0; file < files; file++)
      Files.write(folder.resolve("part-" + file + ".json"), Collections.nCopies(rows, "{\"cab\":" + file + "}"));
  }

  private static Dataset<Row> pings(Path folder) { return spark.read().schema("cab long").json(folder.toString()); }

  private static void sumPings(Dataset<Row> pings, int micros) {
    pings.createOrReplaceTempView("pings");
    query("select sum(work(cab, " + micros + ")) from pings");
  }

  private static void open(String... tables) {
    spark.udf().register("work", (UDF2<Long, Integer, Long>) (value, micros) -> work(value, micros),
        DataTypes.LongType);
    for (String table : tables) spark.read().parquet(warehouse + "/" + table).createOrReplaceTempView(table);
  }

  private static void query(String text, String... tables) {
    open(tables);
    spark.sql(text).collectAsList();
  }

  private static void save(Dataset<Row> rows, String table) {
    rows.write().mode("overwrite").parquet(warehouse + "/" + table);
  }

  private static String output() { return warehouse + "/out/" + context.sc().applicationId(); }
}
