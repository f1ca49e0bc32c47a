package dev.sunstone.bench;

import com.google.common.base.Joiner;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Reviewer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Each prior's error, and how often its interval holds the truth, under three kinds of error. */
final class PriorBenchmark {
  private static final int ROWS = 3_000;
  private static final double[] RATES = {0.01, 0.05, 0.20};
  private static final int REVIEWED = 300;

  private static final String PRODUCT =
      """
      inputs:
        orders:
          key: [id]
          checks: [{type: fullness, column: amount}, {type: fullness, column: status}]
      outputs:
        large: {sql: SELECT id FROM orders WHERE amount > 80}
        returned: {sql: "SELECT id, channel FROM orders WHERE status = 'returned'"}
        good_customers:
          sql: SELECT customer FROM orders WHERE status <> 'returned' GROUP BY customer HAVING SUM(amount) > 200
      """;

  /** What makes a cell five times as likely to be lost. */
  private enum Errors {
    AT_RANDOM("At random", order -> false, order -> false),
    BY_ANOTHER_COLUMN(
        "By another column", order -> order.items() >= 5, order -> order.channel() == 0),
    BY_THE_VALUE(
        "By the lost value",
        order -> order.amount() > 80,
        order -> order.status().equals("returned"));

    final String title;
    final Predicate<Order> amount;
    final Predicate<Order> status;

    Errors(String title, Predicate<Order> amount, Predicate<Order> status) {
      this.title = title;
      this.amount = amount;
      this.status = status;
    }
  }

  /** The amount grows with the items, and one channel has most of the returns. */
  private record Order(int customer, int channel, int items, int day, long amount, String status) {
    static Order random(Random random) {
      int channel = random.nextInt(4);
      int items = 1 + random.nextInt(6);
      return new Order(
          random.nextInt(ROWS / 4),
          channel,
          items,
          random.nextInt(365),
          Math.round(15 * items * Math.exp(0.4 * random.nextGaussian())),
          random.nextDouble() < (channel == 0 ? 0.5 : 0.1)
              ? "returned"
              : random.nextBoolean() ? "paid" : "sent");
    }
  }

  private PriorBenchmark() {}

  static void run(int seeds) {
    Benchmark.header(
        "Errors",
        "Rate",
        "`marginal`",
        "`learned`",
        "`learned`, and " + REVIEWED + " reviewed rows");
    for (Errors errors : Errors.values()) {
      for (double rate : RATES) {
        Accuracy marginal = new Accuracy();
        Accuracy learned = new Accuracy();
        Accuracy reviewed = new Accuracy();
        for (int seed = 1; seed <= seeds; seed++) {
          Path product = write(errors, rate, new Random(seed * 1000L + Math.round(100 * rate)));
          Cli truth = Cli.json("audit", product, "--reference", product.resolveSibling("clean"));
          marginal.add(Cli.json("assess", product, "--prior", "marginal", "--seed", seed), truth);
          learned.add(Cli.json("assess", product, "--seed", seed), truth);
          Reviewer.review(
              product,
              "orders",
              REVIEWED,
              seed,
              product.resolveSibling("sheet.csv"),
              Reviewer.from(product.resolveSibling("clean/orders.csv"), "id"));
          new Folder(product.getParent())
              .product(PRODUCT.replace("key: [id]", "key: [id]\n    reviewed: sheet.csv"));
          reviewed.add(Cli.json("assess", product, "--seed", seed), truth);
        }
        Benchmark.row(errors.title, Math.round(100 * rate) + "%", marginal, learned, reviewed);
      }
    }
  }

  private static Path write(Errors errors, double rate, Random random) {
    List<Order> orders = Stream.generate(() -> Order.random(random)).limit(ROWS).toList();
    Predicate<Order> losesAmount = loses(orders, errors.amount, rate, random);
    Predicate<Order> losesStatus = loses(orders, errors.status, rate, random);
    StringBuilder clean = new StringBuilder("id,customer,channel,items,day,amount,status\n");
    StringBuilder dirty = new StringBuilder(clean);
    for (int id = 0; id < ROWS; id++) {
      Order order = orders.get(id);
      String start =
          Joiner.on(',')
              .join(id, order.customer(), order.channel(), order.items(), order.day(), "");
      clean.append(start + order.amount() + "," + order.status() + "\n");
      dirty.append(
          start
              + (losesAmount.test(order) ? "" : order.amount())
              + ","
              + (losesStatus.test(order) ? "" : order.status())
              + "\n");
    }
    Folder folder = new Folder(Benchmark.FOLDER.resolve("priors"));
    folder.write("clean/orders.csv", clean.toString());
    folder.write("data/orders.csv", dirty.toString());
    return folder.product(PRODUCT);
  }

  private static Predicate<Order> loses(
      List<Order> orders, Predicate<Order> prone, double rate, Random random) {
    double base = rate / (1 + 4.0 * orders.stream().filter(prone).count() / ROWS);
    return order -> random.nextDouble() < base * (prone.test(order) ? 5 : 1);
  }
}
