package io.docberg.json.normalize;

import io.docberg.json.normalize.Node.Elements;
import io.docberg.json.normalize.Node.Literal;
import io.docberg.json.normalize.Node.Members;
import io.docberg.json.normalize.Node.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The rules that turn DynamoDB's typed attributes into plain values. */
final class DynamoDbWrappers {
  /** What an incremental export says of a change. Each holds attributes. */
  private static final Set<String> CHANGE_PARTS =
      Set.of("Metadata", "Keys", "NewImage", "OldImage");

  private DynamoDbWrappers() {}

  /**
   * Unwraps an item: bare, as a scan gives it, or under {@code Item}, as an export does, or the
   * items in a change of an incremental export.
   */
  static Node unwrapItem(Node record) {
    if (record instanceof Members object
        && object.members().size() == 1
        && object.members().get("Item") instanceof Members item) {
      return attributes(item);
    }
    if (record instanceof Members change && isChange(change)) {
      change.members().values().forEach(part -> attributes((Members) part));
      return change;
    }
    return record instanceof Members item ? attributes(item) : record;
  }

  private static boolean isChange(Members record) {
    return record.members().get("Metadata") instanceof Members metadata
        && metadata.members().containsKey("WriteTimestampMicros")
        && CHANGE_PARTS.containsAll(record.members().keySet())
        && record.members().values().stream().allMatch(Members.class::isInstance);
  }

  private static Node attributes(Members map) {
    map.members().replaceAll((key, value) -> attribute(value));
    return map;
  }

  /** The plain value, or the node as it was where it is no valid attribute. */
  private static Node attribute(Node node) {
    if (!(node instanceof Members object) || object.members().size() != 1) {
      return node;
    }
    Map.Entry<String, Node> only = object.members().entrySet().iterator().next();
    Node value = only.getValue();
    return switch (only.getKey()) {
      case "S", "B" -> text(value).orElse(node);
      case "N" -> number(value).orElse(node);
      case "BOOL" -> value.equals(Node.TRUE) || value.equals(Node.FALSE) ? value : node;
      case "NULL" -> value.equals(Node.TRUE) ? Node.NULL : node;
      case "M" -> value instanceof Members map ? attributes(map) : node;
      case "L" -> each(value, element -> Optional.of(attribute(element))).orElse(node);
      case "SS", "BS" -> each(value, DynamoDbWrappers::text).orElse(node);
      case "NS" -> each(value, DynamoDbWrappers::number).orElse(node);
      default -> node;
    };
  }

  private static Optional<Node> each(Node node, Function<Node, Optional<Node>> unwrap) {
    if (!(node instanceof Elements array)) {
      return Optional.empty();
    }
    List<Node> plain = new ArrayList<>();
    for (Node element : array.elements()) {
      unwrap.apply(element).ifPresent(plain::add);
    }
    return plain.size() == array.elements().size()
        ? Optional.of(new Elements(plain))
        : Optional.empty();
  }

  private static Optional<Node> text(Node node) {
    return node instanceof Text ? Optional.of(node) : Optional.empty();
  }

  private static Optional<Node> number(Node node) {
    return node instanceof Text digits && Literal.isNumber(digits.text())
        ? Optional.of(new Literal(digits.text()))
        : Optional.empty();
  }
}
