package dev.sunstone.demo;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes up the demo's tables: a clean copy, and a dirty one with the faults that its checks find.
 */
final class ShopData {
  static final Path FOLDER = Path.of("models/shop");
  private static final int CUSTOMERS = 600;
  private static final int ORDERS = 3000;
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 1);
  private static final List<String> CITIES =
      List.of(
          "Aldermoor",
          "Brinemouth",
          "Calder",
          "Dunmere",
          "Eastwick",
          "Fallow",
          "Glenholm",
          "Harrowfen",
          "Ivyford",
          "Juniper",
          "Kestrel Bay",
          "Larkmead");
  private static final List<String> SEGMENTS =
      List.of("consumer", "consumer", "consumer", "business", "business", "public");
  private static final List<String> CARRIERS = List.of("Albatross", "Albatross", "Petrel", "Tern");

  // This class's algorithm is specified, so the files are the same on every JVM.
  private final Random random = new Random(2026);
  private final Map<String, StringBuilder> files = new TreeMap<>();

  private ShopData() {}

  /** The content of each file, by its path under {@link #FOLDER}. */
  static Map<String, String> files() {
    ShopData shop = new ShopData();
    shop.header("customers", "customer_id,name,zip,city,segment");
    shop.header("orders", "order_id,customer_id,placed_on,items,amount,status");
    shop.header("shipments", "shipment_id,order_id,carrier,days_in_transit,loaded_at");
    IntStream.rangeClosed(1, CUSTOMERS).forEach(shop::customer);
    IntStream.rangeClosed(1, ORDERS).forEach(shop::order);
    return Maps.transformValues(shop.files, StringBuilder::toString);
  }

  private void customer(int id) {
    int city = Math.min(random.nextInt(CITIES.size()), random.nextInt(CITIES.size() + 4));
    String segment = pick(SEGMENTS);
    String start = id + ",Customer " + (1000 + id) + "," + (21000 + 100 * city + random.nextInt(3));
    add("clean/customers", start, CITIES.get(city), segment);
    add(
        "dirty/customers",
        start,
        chance(0.01) ? pick(CITIES) : CITIES.get(city),
        chance(0.03) ? "unknown" : segment);
  }

  private void order(int number) {
    int id = 50_000 + number;
    LocalDate day = FIRST_DAY.plusDays(number * 180L / ORDERS);
    int items = 1 + Math.min(random.nextInt(6), random.nextInt(6));
    BigDecimal amount = BigDecimal.valueOf(items * (1500L + random.nextInt(5000)), 2);
    String status = chance(0.06) ? "cancelled" : chance(0.1) ? "open" : "shipped";
    String start = id + "," + (1 + random.nextInt(CUSTOMERS)) + "," + day + "," + items;
    add("clean/orders", start, amount, status);
    Object entered = chance(0.02) ? "" : chance(0.01) ? amount.negate() : amount;
    add("dirty/orders", start, entered, chance(0.01) ? "pending" : status);
    if (status.equals("shipped")) {
      shipment(number, id, day);
    }
  }

  private void shipment(int number, int order, LocalDate placed) {
    String start = (90_000 + number) + "," + order + "," + pick(CARRIERS);
    int days = 1 + random.nextInt(3) + random.nextInt(5);
    LocalDate loaded = placed.plusDays(days + 1L);
    add("clean/shipments", start, days, loaded);
    Object entered = chance(0.04) ? "" : chance(0.01) ? 999 : days;
    add("dirty/shipments", start, entered, loaded);
    if (chance(0.01)) {
      add("dirty/shipments", start, entered, loaded.plusDays(1));
    }
  }

  private void header(String table, String columns) {
    add("clean/" + table, columns);
    add("dirty/" + table, columns);
  }

  private void add(String file, Object... cells) {
    files
        .computeIfAbsent(file + ".csv", absent -> new StringBuilder())
        .append(Stream.of(cells).map(String::valueOf).collect(joining(",", "", "\n")));
  }

  private boolean chance(double share) {
    return random.nextDouble() < share;
  }

  private String pick(List<String> values) {
    return values.get(random.nextInt(values.size()));
  }
}
