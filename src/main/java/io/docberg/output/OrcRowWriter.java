package io.docberg.output;

import io.docberg.records.columnar.ValueJson;
import io.docberg.spark.version.VariantValues;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.Writer;
import org.apache.orc.mapred.OrcStruct;
import org.apache.orc.mapreduce.OrcMapreduceRecordWriter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.datasources.orc.OrcSerializer;
import org.apache.spark.sql.execution.datasources.orc.OrcUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Writes zstd ORC as Spark does. ORC has no VARIANT, so a column that holds one is JSON text. */
public final class OrcRowWriter {
  /** Few enough that a batch of the largest documents fits in memory. */
  private static final int BATCH_ROWS = 16;

  private OrcRowWriter() {}

  public static RowWriter open(FileSystem fileSystem, Path path, StructType schema)
      throws IOException {
    StructField[] fields = schema.fields();
    boolean[] asJson = new boolean[fields.length];
    StructField[] written = Arrays.copyOf(fields, fields.length);
    for (int i = 0; i < fields.length; i++) {
      asJson[i] = fields[i].dataType().existsRecursively(VariantValues::isType);
      if (asJson[i]) {
        written[i] = DataTypes.createStructField(fields[i].name(), DataTypes.StringType, true);
      }
    }
    StructType stored = new StructType(written);
    OrcSerializer serializer = new OrcSerializer(stored);
    Writer file =
        OrcFile.createWriter(
            path,
            OrcFile.writerOptions(new Configuration(false))
                .fileSystem(fileSystem)
                .compress(CompressionKind.ZSTD)
                .setSchema(OrcUtils.orcTypeDescription(stored)));
    OrcUtils.addSparkVersionMetadata(file);
    var writer = new OrcMapreduceRecordWriter<OrcStruct>(file, BATCH_ROWS);
    return new RowWriter(
        row -> writer.write(NullWritable.get(), serializer.serialize(stored(row, fields, asJson))),
        () -> writer.close(null));
  }

  private static InternalRow stored(InternalRow row, StructField[] fields, boolean[] asJson) {
    Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      if (!row.isNullAt(i)) {
        Object value = row.get(i, fields[i].dataType());
        values[i] =
            asJson[i] ? UTF8String.fromBytes(ValueJson.bytes(value, fields[i].dataType())) : value;
      }
    }
    return new GenericInternalRow(values);
  }
}
