package io.docberg.table.io;

import io.docberg.spark.GroupingSorter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Groups a task's rows by partition, so that one file is open at a time however many partitions
 * there are. The first partition's rows go straight through; the others wait in a spilling sorter.
 */
final class PartitionRouter {
  private final Types.StructType type;
  private final RollingWriter writer;
  private final PartitionKey key;
  private final List<PartitionKey> partitions = new ArrayList<>();
  private final Map<PartitionKey, Integer> numbers = new HashMap<>();
  private final GenericInternalRow numbered = new GenericInternalRow(2);
  private final UnsafeProjection projection;
  private final GroupingSorter waiting;

  PartitionRouter(DataFileFactory factory, RollingWriter writer) throws IOException {
    this.type = factory.schema().asStruct();
    this.writer = writer;
    this.key = new PartitionKey(factory.spec(), factory.schema());
    StructType sorted =
        new StructType()
            .add("partition", DataTypes.BinaryType)
            .add("row", SparkSchemaUtil.convert(factory.schema()));
    this.projection = UnsafeProjection.create(sorted);
    this.waiting = new GroupingSorter(sorted);
  }

  void write(InternalRow row) throws IOException {
    key.partition(new RowStruct(type, row));
    Integer number = numbers.get(key);
    if (number == null) {
      number = partitions.size();
      partitions.add(key.copy());
      numbers.put(partitions.get(number), number);
      if (number == 0) {
        writer.switchTo(partitions.get(0));
      }
    }
    if (number == 0) {
      writer.write(row);
    } else {
      numbered.update(0, ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
      numbered.update(1, row);
      waiting.add(projection.apply(numbered));
    }
  }

  void drain() throws IOException {
    int current = 0;
    for (Iterator<InternalRow> rows = waiting.grouped(); rows.hasNext(); ) {
      InternalRow row = rows.next();
      int number = ByteBuffer.wrap(row.getBinary(0)).getInt();
      if (number != current) {
        writer.switchTo(partitions.get(number));
        current = number;
      }
      writer.write(row.getStruct(1, type.fields().size()));
    }
  }
}
