package io.docberg.json.shape;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** How an engine spells the parts of {@link FlattenSql}. */
public enum SqlDialect {
  SPARK {
    @Override
    String identifier(String name) {
      return "`" + name.replace("`", "``") + "`";
    }

    @Override
    String createTable(String name) {
      return "CREATE OR REPLACE TABLE " + name + " USING iceberg AS";
    }

    @Override
    String descend(String variant, List<Key> keys) {
      String found = variant;
      StringBuilder path = new StringBuilder();
      for (Key key : keys) {
        if (key.isWord()) {
          path.append(key.step());
        } else {
          // Spark's paths have no escapes, so such a key is looked up as a plain string.
          found =
              "try_element_at(try_cast(%s AS MAP<STRING, VARIANT>), %s)"
                  .formatted(follow(found, path), literal(key.text()));
          path.setLength(0);
        }
      }
      return follow(found, path);
    }

    private String follow(String variant, StringBuilder path) {
      return path.isEmpty() ? variant : "variant_get(%s, '$%s')".formatted(variant, path);
    }

    @Override
    String explode(String variant, boolean map) {
      return "LATERAL variant_explode(%s) AS child\n  WHERE child.key IS %s"
          .formatted(variant, map ? "NOT NULL" : "NULL");
    }

    @Override
    String position() {
      return "child.pos";
    }

    @Override
    String isKind(String variant, JsonType kind) {
      String test =
          switch (kind) {
            case NUMBER -> "RLIKE '^(BIGINT|DECIMAL|DOUBLE)'";
            case BOOLEAN -> "= 'BOOLEAN'";
            case STRING -> "= 'STRING'";
            case JSON -> "RLIKE '^(OBJECT|ARRAY)'";
          };
      return "schema_of_variant(" + variant + ") " + test;
    }

    @Override
    String type(ColumnType type) {
      return type.sql();
    }

    @Override
    String concatenate(String column) {
      return "listagg(%s) WITHIN GROUP (ORDER BY %s)".formatted(column, CHUNK_ORDER);
    }
  },

  SNOWFLAKE {
    /** In capitals, which is what a name without quotes means to Snowflake. */
    @Override
    String identifier(String name) {
      String capitals = name.chars().allMatch(c -> c < 128) ? name.toUpperCase(Locale.ROOT) : name;
      return '"' + capitals.replace("\"", "\"\"") + '"';
    }

    @Override
    String createTable(String name) {
      return "CREATE OR REPLACE TABLE " + name + " AS";
    }

    @Override
    String descend(String variant, List<Key> keys) {
      return keys.stream()
          .map(key -> "[" + literal(key.text()) + "]")
          .collect(Collectors.joining("", variant, ""));
    }

    @Override
    String explode(String variant, boolean map) {
      return "LATERAL FLATTEN(INPUT => %s, MODE => '%s') AS child"
          .formatted(variant, map ? "OBJECT" : "ARRAY");
    }

    @Override
    String position() {
      return "child.index";
    }

    @Override
    String isKind(String variant, JsonType kind) {
      String names =
          switch (kind) {
            case NUMBER -> "'INTEGER', 'DECIMAL', 'DOUBLE'";
            case BOOLEAN -> "'BOOLEAN'";
            case STRING -> "'VARCHAR'";
            case JSON -> "'OBJECT', 'ARRAY'";
          };
      return "typeof(" + variant + ") IN (" + names + ")";
    }

    @Override
    String type(ColumnType type) {
      return type.equals(ColumnType.TIMESTAMP) ? "TIMESTAMP_TZ" : type.sql();
    }

    /** Snowflake's LISTAGG of nothing is the empty string. */
    @Override
    String concatenate(String column) {
      return "iff(count(%1$s) = 0, NULL, listagg(%1$s) WITHIN GROUP (ORDER BY %2$s))"
          .formatted(column, CHUNK_ORDER);
    }
  };

  /** The column that orders a row's pieces. No column of values may have its name. */
  static final String CHUNK_ORDER = "_chunk_index";

  abstract String identifier(String name);

  abstract String createTable(String name);

  /** The VARIANT that the keys lead to, or null. */
  abstract String descend(String variant, List<Key> keys);

  /** Joins {@code child}, with a {@code value} for each element of an array or entry of a map. */
  abstract String explode(String variant, boolean map);

  /** The position of {@code child} in its array. */
  abstract String position();

  abstract String isKind(String variant, JsonType kind);

  abstract String type(ColumnType type);

  /** The aggregate that joins a string's pieces in the order of their chunks. */
  abstract String concatenate(String column);

  /**
   * A string literal, the same in both dialects. It also hides the characters on which SQL shells
   * split statements and substitute variables.
   */
  public static String literal(String text) {
    StringBuilder literal = new StringBuilder("'");
    for (int index = 0; index < text.length(); index++) {
      char character = text.charAt(index);
      if (character == '\'' || character == '\\') {
        literal.append('\\').append(character);
      } else if (Character.isISOControl(character) || "$&;".indexOf(character) >= 0) {
        literal.append("\\u%04X".formatted((int) character));
      } else {
        literal.append(character);
      }
    }
    return literal.append('\'').toString();
  }
}
