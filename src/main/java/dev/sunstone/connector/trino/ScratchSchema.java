package dev.sunstone.connector.trino;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.JdbcSession;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * The one schema in which a run writes. A table's name says which process made it and when, so that
 * a later run can drop what a killed one left, and spare the tables of one that is still going.
 */
final class ScratchSchema {
  /** The machine, the process, its start, the table's own time, and a number. */
  private static final Pattern TABLE =
      Pattern.compile("sunstone_([0-9a-f]{8})_(\\d{1,10})_(\\d{1,15})_(\\d{1,15})_\\d+");

  /**
   * Nothing tells whether a process on another machine is alive, so its tables are given this long.
   */
  private static final Duration LONGEST_RUN = Duration.ofDays(1);

  private static final String MACHINE =
      Hashing.murmur3_32_fixed()
          .hashString(
              StringUtils.substringAfter(ManagementFactory.getRuntimeMXBean().getName(), "@")
                  + " "
                  + System.getProperty("user.name"),
              UTF_8)
          .toString();
  private static final Pattern CANNOT_CREATE =
      Pattern.compile("does not support creating|Cannot create table");
  private static final AtomicLong NUMBERS = new AtomicLong();

  private final JdbcSession session;
  private final Text given;
  private final String schema;
  private final Set<String> tables = new LinkedHashSet<>();

  ScratchSchema(JdbcSession session, Text given) {
    List<String> parts = Splitter.on('.').trimResults().splitToList(given.value());
    if (parts.size() != 2 || parts.contains("")) {
      throw Problem.input(
          given.place(),
          "`scratch` is `%s`. Give CATALOG.SCHEMA to evaluate in Trino, or `none` to copy its tables."
              .formatted(given));
    }
    this.session = session;
    this.given = given;
    this.schema = Sql.name(parts.get(0), parts.get(1));
    list().stream().filter(ScratchSchema::isAbandoned).forEach(name -> drop(schema + "." + name));
  }

  /** Whether a run made the table, which is then no part of any source. */
  static boolean isOwn(String table) {
    return TABLE.matcher(table).matches();
  }

  /** Makes a table of a query's rows, and gives its name. */
  String create(RemoteEngine.Bound query) {
    ProcessHandle own = ProcessHandle.current();
    String name =
        "%s.sunstone_%s_%s_%s_%s_%s"
            .formatted(
                schema,
                MACHINE,
                own.pid(),
                start(own),
                Instant.now().getEpochSecond(),
                NUMBERS.getAndIncrement());
    // A statement that is cancelled may have made it all the same.
    tables.add(name);
    try {
      session.write("CREATE TABLE " + name + " AS " + query.sql(), query.values(), false);
    } catch (Problem refused) {
      // As the source's fault, it ends the port, where another method would be tried in vain.
      throw CANNOT_CREATE.matcher(refused.getMessage()).find()
          ? unusable(Problem.Kind.SOURCE, refused)
          : refused;
    }
    return name;
  }

  /** One that cannot be dropped now is left to a later run, and fails nothing. */
  void drop(String name) {
    tables.remove(name);
    try {
      session.write("DROP TABLE IF EXISTS " + name, List.of(), true);
    } catch (Problem | CancellationException leftForLater) {
      // Another login may own it, or the connection may be gone.
    }
  }

  void close() {
    List.copyOf(tables).forEach(this::drop);
  }

  private List<String> list() {
    try {
      return session.read(
          "SHOW TABLES FROM " + schema + " LIKE 'sunstone%'",
          List.of(),
          rows -> Engine.all(rows, row -> row.getString(1)));
    } catch (Problem refused) {
      refused.rethrowIfOutage();
      throw unusable(Problem.Kind.INPUT, refused);
    }
  }

  private Problem unusable(Problem.Kind kind, Problem refused) {
    String why = StringUtils.substringBefore(refused.getMessage(), ". Grant it");
    String message =
        "`scratch` is `%s`, but %s. Name a schema in which this login may create and drop tables.";
    return Problem.of(kind, message.formatted(given, why), refused).at(given.place());
  }

  private static boolean isAbandoned(String table) {
    Matcher name = TABLE.matcher(table);
    if (!name.matches()) {
      return false;
    }
    return name.group(1).equals(MACHINE)
        // A process id can be used again, by a process with another start.
        ? ProcessHandle.of(Long.parseLong(name.group(2)))
            .filter(process -> Math.abs(start(process) - Long.parseLong(name.group(3))) < 5)
            .isEmpty()
        : Instant.ofEpochSecond(Long.parseLong(name.group(4)))
            .plus(LONGEST_RUN)
            .isBefore(Instant.now());
  }

  /** In seconds. Two processes may find it a little apart. */
  private static long start(ProcessHandle process) {
    return process.info().startInstant().orElse(Instant.EPOCH).getEpochSecond();
  }
}
