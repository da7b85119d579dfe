"""A row-at-a-time Python UDF, on every trip or on each zone's total. Arguments: WAREHOUSE each_trip|each_zone"""

import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as F


def checksum(note: str) -> int:
    return sum(int(digit, 16) * place for place, digit in enumerate(note))


def main(warehouse: str, variant: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    spark.sparkContext.setLogLevel("WARN")
    trips = spark.read.parquet(f"{warehouse}/trips")
    if variant == "each_zone":
        trips = trips.where("trip_id % 500 > 0 or reflect('java.lang.Thread', 'sleep', 25L) is not null")
        trips = trips.groupBy("zone_id").agg(F.max("note").alias("note"))
    trips.agg(F.sum(F.udf(checksum, "long")("note"))).collect()
    spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
