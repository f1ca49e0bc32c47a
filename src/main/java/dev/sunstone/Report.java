package dev.sunstone;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.app.report.TextReport;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;

/** What an assessment found. {@link #toJson()} has the details that have no method here. */
public final class Report {
  private final Assessment result;

  Report(Assessment result) {
    this.result = result;
  }

  /**
   * {@return the weighted mean over the ports, unless one failed or is in doubt, or none has rows}
   */
  public Optional<Quality> quality() {
    return Quality.of(result.quality(), result.interval());
  }

  /** {@return the ports, in the product's order} */
  public List<Port> ports() {
    return result.ports().stream().map(Port::new).toList();
  }

  /** {@return the reasons to trust the numbers less, for people} */
  public List<String> warnings() {
    return Sql.map(result.warnings(), Warning::message);
  }

  /** {@return the report as {@code --format json} writes it} */
  public String toJson() {
    return JsonReport.render(result);
  }

  /** {@return the report as the command line prints it} */
  @Override
  public String toString() {
    return TextReport.render(result);
  }

  /** What was found for one port. */
  public static final class Port {
    private final PortResult result;

    private Port(PortResult result) {
      this.result = result;
    }

    /** {@return its name} */
    public String name() {
      return result.name();
    }

    /** {@return its counts, unless it failed} */
    public Optional<RowCounts> counts() {
      return Optional.ofNullable(result.measurement())
          .map(measured -> RowCounts.of(measured.counts()));
    }

    /**
     * {@return why damage may reach it uncounted, and what would settle that} With any doubt it has
     * no quality, and its counts are only of the damage that could be followed.
     */
    public List<String> doubts() {
      return Sql.map(result.doubts(), Doubt::message);
    }

    /** {@return its quality, unless it failed, is in doubt or has no rows} */
    public Optional<Quality> quality() {
      return Optional.ofNullable(result.measurement())
          .flatMap(measured -> Quality.of(result.quality(), measured.interval()));
    }

    /**
     * {@return its tracked plan, in a report of {@link Sunstone#explain} or {@link Sunstone#track}}
     */
    public Optional<TrackedNode> plan() {
      return Optional.ofNullable(result.plan()).map(TrackedNode::new);
    }

    /** {@return what stopped it, if anything did} */
    public Optional<SunstoneException> error() {
      return Optional.ofNullable(result.error()).map(SunstoneException::new);
    }
  }
}
