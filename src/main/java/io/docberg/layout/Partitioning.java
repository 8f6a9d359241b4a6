package io.docberg.layout;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;

/** A table's partitions as a user writes them, such as {@code day(at), bucket(16, id)}. */
public record Partitioning(List<Term> terms) {
  private static final String NAME = "(`(?:[^`]|``)+`|[^\\s(),`]+)";
  private static final Pattern TERM =
      Pattern.compile(
          "(?i)\\G\\s*(?:(year|month|day|hour)s?\\s*\\(\\s*%1$s\\s*\\)|(bucket|truncate)\\s*\\(\\s*([1-9]\\d{0,8})\\s*,\\s*%1$s\\s*\\)|%1$s)\\s*(,|\\z)"
              .formatted(NAME));

  /**
   * One field of a partition.
   *
   * @param transform as Iceberg's metadata spells it: {@code identity}, {@code day}, {@code
   *     bucket[16]}
   */
  public record Term(String transform, String column) {
    public boolean isIdentity() {
      return transform.equals("identity");
    }

    @Override
    public String toString() {
      return isIdentity()
          ? column
          : transform.replace("[", "(").replace("]", ", ")
              + (transform.contains("[") ? "" : "(")
              + column
              + ")";
    }
  }

  /**
   * Reads a list, or {@code none}.
   *
   * @throws IllegalArgumentException with what was expected
   */
  public static Partitioning parse(String text) {
    List<Term> terms = new ArrayList<>();
    if (text.strip().equalsIgnoreCase("none")) {
      return new Partitioning(terms);
    }
    for (Matcher term = TERM.matcher(text); term.find(); ) {
      String transform =
          term.group(3) != null
              ? term.group(3) + "[" + term.group(4) + "]"
              : Objects.requireNonNullElse(term.group(1), "identity");
      String column = ObjectUtils.firstNonNull(term.group(2), term.group(5), term.group(6));
      terms.add(
          new Term(transform.toLowerCase(Locale.ROOT), String.join(".", TableName.parts(column))));
      if (term.group(7).isEmpty()) {
        return new Partitioning(terms);
      }
    }
    throw new IllegalArgumentException(
        "columns and transforms such as 'region, day(at), bucket(16, id), truncate(4, zip)'");
  }

  public static Partitioning of(PartitionSpec spec) {
    return new Partitioning(
        spec.fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(
                field ->
                    new Term(
                        field.transform().toString(),
                        spec.schema().findColumnName(field.sourceId())))
            .toList());
  }

  public boolean isSameAs(Partitioning other) {
    return toString().equalsIgnoreCase(other.toString());
  }

  /** These partitions for a table's columns, or a usage error. */
  public PartitionSpec bind(Schema schema) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (Term term : terms) {
      Types.NestedField field = schema.caseInsensitiveFindField(term.column());
      if (field == null) {
        throw refusal(
            term,
            Message.of(
                "there is no such column or folder. The columns are %s, and %s adds others",
                schema.columns().stream()
                    .map(Types.NestedField::name)
                    .collect(Collectors.joining(", ")),
                Message.option("columns")));
      } else if (!Transforms.fromString(term.transform()).canTransform(field.type())) {
        throw refusal(
            term, "that column is " + field.type() + ", which this transform does not take");
      }
      String column = schema.findColumnName(field.fieldId());
      String[] parts = term.transform().split("[\\[\\]]", -1);
      try {
        switch (parts[0]) {
          case "year" -> spec.year(column);
          case "month" -> spec.month(column);
          case "day" -> spec.day(column);
          case "hour" -> spec.hour(column);
          case "bucket" -> spec.bucket(column, Integer.parseInt(parts[1]));
          case "truncate" -> spec.truncate(column, Integer.parseInt(parts[1]));
          default -> spec.identity(column);
        }
      } catch (IllegalArgumentException e) {
        throw refusal(term, "it repeats another partition, or the name of a column");
      }
    }
    return spec.build();
  }

  /** Gives a table these partitions in place of its own. */
  public void applyTo(Table table) {
    PartitionSpec wanted = bind(table.schema());
    if (!of(table.spec()).isSameAs(this)) {
      clear(table);
      UpdatePartitionSpec update = table.updateSpec();
      wanted
          .fields()
          .forEach(
              field ->
                  update.addField(
                      Expressions.transform(
                          table.schema().findColumnName(field.sourceId()), field.transform())));
      update.commit();
    }
  }

  public static void clear(Table table) {
    UpdatePartitionSpec update = table.updateSpec();
    table.spec().fields().stream()
        .filter(field -> !field.transform().isVoid())
        .forEach(field -> update.removeField(field.name()));
    update.commit();
  }

  @Override
  public String toString() {
    return terms.stream().map(Term::toString).collect(Collectors.joining(", "));
  }

  private static DocbergException refusal(Term term, Object reason) {
    return DocbergException.usage("Cannot partition by %s: %s.", term, reason);
  }
}
