package io.docberg.json.shape;

import java.io.Serializable;
import java.util.List;

/**
 * The tables that a shape flattens into.
 *
 * @param tables the root first, and each before those that it encloses
 * @param cutBytes the size of all the cells that must be put together from several chunks
 */
public record FlatPlan(List<FlatTable> tables, long cutBytes) implements Serializable {
  /**
   * Plans the tables of a shape that grew from a previous schema's {@link PreviousSchema#skeleton},
   * or refuses one that needs too many tables or columns.
   */
  public static FlatPlan of(Shape shape, PreviousSchema previous) {
    return new FlatPlanner(previous).plan(shape);
  }
}
