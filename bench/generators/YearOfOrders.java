import java.io.IOException;
import java.util.Random;

/** The orders, spread over 2025: in the order of time or, if the file's name says so, shuffled. */
public final class YearOfOrders {
  private static final long START = 1_735_689_600_000L;
  private static final long YEAR = 365 * 86_400_000L;

  private YearOfOrders() {}

  public static void main(String[] args) throws IOException {
    long count = Long.parseLong(args[1]);
    Random random = new Random(11);
    boolean shuffled = args[0].matches(".*shuffled[^/]*");
    Orders.write(args, n -> START + (shuffled ? random.nextLong(count) : n) * (YEAR / count));
  }
}
