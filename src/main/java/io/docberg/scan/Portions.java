package io.docberg.scan;

import io.docberg.json.chunk.Assembly;
import io.docberg.json.chunk.Chunk;
import io.docberg.json.chunk.Portion;
import io.docberg.json.shape.Shape;
import io.docberg.json.shape.ShapeScanner;
import io.docberg.spark.Tasks;
import io.docberg.table.io.TableReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.iceberg.util.SerializableSupplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/**
 * Stored documents or chunks, which can be read any number of times, on all cores.
 *
 * @param hasRepeatedKeys whether an object that was cut repeats a key
 */
public record Portions(SparkSession spark, List<Feed<?>> feeds, boolean hasRepeatedKeys) {
  @FunctionalInterface
  public interface Decoder<T> {
    Portion decode(T item, long position);

    /** Makes cheaper decoders for the items that this one has had, if they allow that. */
    default Optional<SerializableSupplier<Decoder<T>>> shortcut() {
      return Optional.empty();
    }
  }

  /**
   * One task's portions.
   *
   * @param number the task's, from 0
   */
  public record Feed<T>(int number, Slice<T> slice, SerializableSupplier<Decoder<T>> decoders)
      implements Serializable {
    /**
     * Gives the portions in their stored order. Each holds only until the next is given.
     *
     * @return the feed to read them from again
     */
    public Feed<T> forEach(IOConsumer<Portion> taker) throws IOException {
      Decoder<T> decoder = decoders.get();
      TableReader.forEach(
          slice.open(),
          (item, index) -> taker.accept(decoder.decode(item, Slice.position(number, index))));
      return new Feed<>(number, slice, decoder.shortcut().orElse(decoders));
    }
  }

  /** A shape, and the portions that have it, which may now be cheaper to read. */
  public record Shaped(Shape shape, Portions portions) {}

  private record ShapedFeed(Shape shape, Feed<?> feed) implements Serializable {}

  private static <T> List<Feed<?>> feeds(
      List<Slice<T>> slices, SerializableSupplier<Decoder<T>> decoders) {
    return IntStream.range(0, slices.size())
        .<Feed<?>>mapToObj(number -> new Feed<>(number, slices.get(number), decoders))
        .toList();
  }

  public static <T> Portions of(
      SparkSession spark, List<Slice<T>> slices, SerializableSupplier<Decoder<T>> decoders) {
    return new Portions(spark, feeds(slices, decoders), false);
  }

  /** Reads the chunks once, and fails unless every document's are complete and fit together. */
  public static Portions ofChunks(SparkSession spark, List<Slice<Chunk>> slices) {
    Assembly assembly = ChunkSurvey.run(spark, slices);
    // As bytes, because Kryo cannot read records.
    Broadcast<byte[]> shared =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(Utils.serialize(assembly));
    SerializableSupplier<Decoder<Chunk>> decoders =
        () -> Utils.<Assembly>deserialize(shared.value(), Assembly.class.getClassLoader())::portion;
    return new Portions(spark, feeds(slices, decoders), assembly.hasRepeatedKeys());
  }

  public int tasks() {
    return feeds.size();
  }

  /** Runs one task for each feed, and gives the results in the feeds' order. */
  public <O> List<O> map(Tasks.Work<Feed<?>, O> work) {
    return Tasks.map(spark, feeds, work);
  }

  /** The shape of all the documents, down to a depth. */
  public Shape shape(int maxDepth) {
    return shaped(new Shape(), maxDepth).shape();
  }

  /** The same, grown from a shape of no documents. Each task has its own copy of that. */
  public Shaped shaped(Shape skeleton, int maxDepth) {
    List<ShapedFeed> read =
        map(
            feed -> {
              ShapeScanner scanner = new ShapeScanner(skeleton, maxDepth);
              Feed<?> again = feed.forEach(scanner::scan);
              return new ShapedFeed(scanner.shape(), again);
            });
    return new Shaped(
        read.stream().map(ShapedFeed::shape).reduce(Shape::merge).orElse(skeleton),
        new Portions(
            spark, read.stream().<Feed<?>>map(ShapedFeed::feed).toList(), hasRepeatedKeys));
  }
}
