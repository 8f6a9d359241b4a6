"""Usage: spark_merge_peer.py EVENTS. Applies a MongoDB change stream to iceberg.db.t in SQL."""

import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.config("spark.sql.shuffle.partitions", "16").getOrCreate()
spark.read.text(sys.argv[1]).createTempView("events")
# By position deletes, as docberg does. Spark's default would rewrite the whole table.
spark.sql("ALTER TABLE iceberg.db.t SET TBLPROPERTIES ('write.merge.mode' = 'merge-on-read')")
spark.sql("""
    MERGE INTO iceberg.db.t USING (
      SELECT get_json_object(value, "$.documentKey._id['$oid']") AS id,
        max_by(get_json_object(value, '$.fullDocument'), struct(
          bigint(get_json_object(value, "$.clusterTime['$timestamp'].t")),
          bigint(get_json_object(value, "$.clusterTime['$timestamp'].i")))) AS doc
      FROM events GROUP BY 1
    ) last ON t.id = last.id
    WHEN MATCHED AND last.doc IS NULL THEN DELETE
    WHEN MATCHED THEN UPDATE SET doc = last.doc
    WHEN NOT MATCHED AND last.doc IS NOT NULL THEN INSERT (id, doc) VALUES (last.id, last.doc)
""")
