import dev.sunstone.Report;
import dev.sunstone.Sunstone;
import dev.sunstone.TrackedNode;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.RelBuilder;

/** Tracks a Calcite plan over tables in memory, with no file and no database server. */
public class Example {
  public static void main(String[] arguments) {
    SchemaPlus shop =
        Frameworks.createRootSchema(true).add("shop", new ReflectiveSchema(new Shop()));
    RelBuilder sql = RelBuilder.create(Frameworks.newConfigBuilder().defaultSchema(shop).build());
    RelNode largeOrders =
        sql.scan("orders").filter(sql.greaterThan(sql.field("amount"), sql.literal(100))).build();

    String checks = "inputs: {orders: {key: [id], checks: [{type: fullness, column: amount}]}}";
    Report.Port port = Sunstone.over(shop, checks).track(largeOrders).ports().get(0);
    TrackedNode tracked = port.plan().orElseThrow();

    System.out.println(port.counts().orElseThrow());
    System.out.println(tracked);
    System.out.println(RelOptUtil.toString(tracked.rel()));
  }

  /** Calcite reads each array as a table. */
  public static class Shop {
    public final Order[] orders = {
      new Order(1, 80), new Order(2, 150), new Order(3, 200), new Order(4, null)
    };
  }

  /** A row. */
  public static class Order {
    public final int id;
    public final Integer amount;

    Order(int id, Integer amount) {
      this.id = id;
      this.amount = amount;
    }
  }
}
