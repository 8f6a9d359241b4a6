import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Random;
import java.util.function.LongUnaryOperator;

/** {@code Orders OUT COUNT}: orders as {@code mongoexport --jsonFormat=canonical} writes them. */
public final class Orders {
  static final String[] STATUS = {"active", "shipped", "returned", "pending"};
  static final String[] CITY = {
    "Zürich", "São Paulo", "Lagos", "東京", "Austin", "Kraków", "Pune", "Oslo"
  };

  private Orders() {}

  public static void main(String[] args) throws IOException {
    write(args, n -> 1_700_000_000_000L + n * 731);
  }

  /** Takes the time of each order from its number. */
  static void write(String[] args, LongUnaryOperator times) throws IOException {
    long count = Long.parseLong(args[1]);
    Random random = new Random(7);
    try (OutputStream out = Output.open(args[0])) {
      for (long n = 0; n < count; n++) {
        out.write(order(n, times.applyAsLong(n), random).getBytes(StandardCharsets.UTF_8));
      }
    }
  }

  static String order(long n, long millis, Random r) {
    StringBuilder s = new StringBuilder(1400);
    s.append("{\"_id\":").append(oid(millis / 1000, n));
    s.append(",\"status\":\"")
        .append(STATUS[r.nextInt(4)])
        .append("\",\"createdAt\":")
        .append(date(millis));
    s.append(",\"customer\":{\"ref\":").append(oid(1_600_000_000L, r.nextInt(200_000)));
    s.append(",\"email\":\"")
        .append(Words.next(r))
        .append('.')
        .append(Words.next(r))
        .append("@example.com\"");
    s.append(",\"address\":{\"city\":\"")
        .append(CITY[r.nextInt(8)])
        .append("\",\"zip\":\"")
        .append(10000 + r.nextInt(89999));
    s.append("\",\"geo\":[{\"$numberDouble\":\"")
        .append(r.nextInt(3_600_000) / 10000.0)
        .append("\"},{\"$numberDouble\":\"");
    s.append(r.nextInt(900_000) / 10000.0).append("\"}]}},\"items\":[");
    for (int i = 0, items = 1 + r.nextInt(5); i < items; i++) {
      s.append(i > 0 ? "," : "")
          .append("{\"sku\":\"SKU-")
          .append(r.nextInt(5000))
          .append("\",\"title\":\"")
          .append(Words.next(r));
      s.append(' ')
          .append(Words.next(r))
          .append("\",\"qty\":{\"$numberInt\":\"")
          .append(1 + r.nextInt(9));
      s.append("\"},\"price\":{\"$numberDecimal\":\"")
          .append(r.nextInt(500))
          .append('.')
          .append(10 + r.nextInt(90));
      s.append("\"},\"gift\":").append(r.nextInt(10) == 0).append('}');
    }
    s.append("],\"version\":{\"$numberLong\":\"")
        .append(r.nextInt(40))
        .append("\"},\"updatedAt\":")
        .append(date(millis + r.nextInt(86_400_000)));
    if (r.nextInt(3) > 0) {
      s.append(",\"note\":\"");
      for (int i = 0, length = 5 + r.nextInt(40); i < length; i++) {
        s.append(Words.next(r)).append(r.nextInt(30) == 0 ? "\\n" : " ");
      }
      s.append('"');
    }
    return s.append(",\"coupon\":")
        .append(r.nextInt(5) == 0 ? "\"" + Words.next(r) + "\"" : "null")
        .append("}\n")
        .toString();
  }

  static String oid(long seconds, long counter) {
    HexFormat hex = HexFormat.of();
    return "{\"$oid\":\""
        + hex.toHexDigits((int) seconds)
        + hex.toHexDigits(0x5f3a9c1000000000L + counter)
        + "\"}";
  }

  static String date(long millis) {
    return "{\"$date\":{\"$numberLong\":\"" + millis + "\"}}";
  }
}
