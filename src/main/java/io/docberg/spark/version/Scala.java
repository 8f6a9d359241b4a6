package io.docberg.spark.version;

import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import scala.PartialFunction;
import scala.collection.JavaConverters;
import scala.collection.Seq;
import scala.runtime.AbstractPartialFunction;

/** Goes between Java's types and Scala's, by the means that Scala 2.12 and 2.13 both have. */
@SuppressWarnings("deprecation") // Scala 2.12 has nothing newer.
public final class Scala {
  private Scala() {}

  /** Fits what either Scala means by {@code Seq}. */
  public static <T> scala.collection.immutable.List<T> sequence(List<T> elements) {
    return JavaConverters.asScalaBuffer(elements).toList();
  }

  public static <T> List<T> list(Seq<T> elements) {
    return JavaConverters.seqAsJavaList(elements);
  }

  public static <T> Iterator<T> iterator(scala.collection.Iterator<T> elements) {
    return JavaConverters.asJavaIterator(elements);
  }

  /** A rule for every node of a tree. */
  public static <T> PartialFunction<T, T> everywhere(UnaryOperator<T> rule) {
    return new AbstractPartialFunction<>() {
      @Override
      public boolean isDefinedAt(T node) {
        return true;
      }

      @Override
      public T apply(T node) {
        return rule.apply(node);
      }
    };
  }
}
