package dev.sunstone.app.jdbc;

import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Inspection;
import dev.sunstone.analysis.Listed;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.analysis.rows.SuspectRows;
import dev.sunstone.app.report.PlanText;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Deadline;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.frontend.text.FinalOrder;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.remote.AvaticaRuntimeException;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * Answers clients' statements about one product. Each is a run of its own, on the data of that
 * moment.
 */
final class Answers {
  static final int MOST_ROWS = 500_000;

  /** Each run has an engine that would take the whole machine. */
  private static final int MOST_AT_ONCE = 4;

  private static final ColumnType INTEGER = new ColumnType("INTEGER");

  private final Product product;
  private final Settings settings;
  private final Duration limit;
  private final Activity server;
  private final Semaphore turns = new Semaphore(MOST_AT_ONCE, true);
  private volatile boolean isStopped;

  /**
   * What a client can limit of one statement. A time of zero and a negative number of rows are no
   * limit.
   */
  record Bounds(long rows, Duration time, BooleanSupplier isCancelled) {
    static final Bounds NONE = new Bounds(-1, Duration.ZERO, () -> false);
  }

  Answers(Product product, Settings settings, Duration limit, Activity server) {
    this.server = server;
    this.product = product;
    this.settings = settings;
    this.limit = limit;
  }

  Product product() {
    return product;
  }

  Result answer(Request request, List<@Nullable TypedValue> values, Bounds bounds) {
    Warnings warnings = new Warnings();
    Result result = inTurn(bounds, activity -> run(activity, request, values, bounds, warnings));
    return result.with(warnings.list()).first(bounds.rows());
  }

  private Result run(
      Activity activity,
      Request request,
      List<@Nullable TypedValue> values,
      Bounds bounds,
      Warnings warnings) {
    Assessor assessor = new Assessor(activity, warnings, Progress.UNHEARD);
    Product asked = request.against(product, values);
    if (request.kind() == Request.Kind.PLAN) {
      String text =
          String.join("\n", PlanText.lines(plan(assessor.plan(asked, settings), request)));
      return Result.of(columns(request.kind()), List.of(Arrays.asList(text)));
    } else if (request.kind() == Request.Kind.COUNTED_PLAN) {
      PlanNode root = plan(doubting(assessor.explain(asked, settings), warnings), request);
      return Result.of(columns(request.kind()), nodes(root, null));
    }
    return rows(assessor, asked, request, bounds.rows(), warnings);
  }

  /** A result with no rows. Its columns are unknown where they depend on the values. */
  Result describe(Request request) {
    if (request.kind() != Request.Kind.ROWS) {
      return Result.of(columns(request.kind()), List.of());
    }
    Product asked =
        request.against(
            product, Collections.nCopies(request.placeholders(), TypedValue.EXPLICIT_NULL));
    return inspect(
        asked,
        inspection -> {
          Output query = asked.outputs().get(0);
          inspection.source().sql(query);
          try {
            return Result.of(inspection.labelledColumns(query), List.of());
          } catch (Problem problem) {
            if (request.placeholders() == 0) {
              throw explained(problem, request);
            }
            return Result.of(List.of(), List.of());
          }
        });
  }

  <T> T inspect(Product asked, Function<Inspection, T> question) {
    return inTurn(
        Bounds.NONE,
        activity -> {
          try (Inspection inspection = new Inspection(asked, activity, new Warnings())) {
            return question.apply(inspection);
          }
        });
  }

  /** Cancels the runs, and waits until they have removed their files. */
  void stop() {
    isStopped = true;
    turns.acquireUninterruptibly(MOST_AT_ONCE);
    turns.release(MOST_AT_ONCE);
  }

  /** A fault as Avatica passes it on. It has no cause, whose trace would reach the client. */
  static RuntimeException fault(String message, String state) {
    return new AvaticaRuntimeException(message, 0, state, AvaticaSeverity.ERROR) {
      private static final long serialVersionUID = 1L;

      @Override
      public String getMessage() {
        return message;
      }
    };
  }

  static List<Column> columns(Request.Kind kind) {
    if (kind != Request.Kind.COUNTED_PLAN) {
      return kind == Request.Kind.PLAN
          ? Result.textColumns("PLAN")
          : Result.textColumns("code", "message");
    }
    List<Column> columns =
        new ArrayList<>(List.of(new Column("id", INTEGER), new Column("parent", INTEGER)));
    columns.addAll(Result.textColumns("operator", "detail"));
    Stream.of("similar", "different", "missed", "extra")
        .forEach(count -> columns.add(new Column(count, ColumnType.DOUBLE)));
    columns.addAll(Result.textColumns("note"));
    return columns;
  }

  private <T> T inTurn(Bounds bounds, Function<Activity, T> work) {
    Activity activity = server.another();
    Duration time = bounds.time().isZero() ? limit : bounds.time();
    turns.acquireUninterruptibly();
    Deadline deadline =
        new Deadline(time, () -> isStopped || bounds.isCancelled().getAsBoolean(), activity);
    try (deadline) {
      return activity.abandonable(() -> work.apply(activity));
    } catch (CancellationException e) {
      throw fault(
          deadline.hasPassed()
              ? SqlStates.TOOK_TOO_LONG + time.toSeconds() + " seconds. Narrow it."
              : "the query was cancelled.",
          SqlStates.CANCELLED);
    } catch (Problem problem) {
      throw fault(problem.getMessage(), problem.kind() == Problem.Kind.INPUT ? "42000" : "58000");
    } finally {
      turns.release();
    }
  }

  private Result rows(
      Assessor assessor, Product asked, Request request, long wanted, Warnings warnings) {
    boolean needsAll =
        wanted < 0 || wanted > MOST_ROWS || !FinalOrder.of(request.select(), List.of()).isEmpty();
    Listed<RowList> suspects =
        assessor.rows(
            asked,
            settings,
            Set.of(SuspectRows.Extra.RIGHT_ROWS),
            rows -> rows.list(needsAll ? MOST_ROWS : (int) wanted));
    requireSuccess(doubting(suspects.estimate(), warnings), request);
    RowList list = suspects.rows().orElseThrow();
    if (list.isCut() && needsAll) {
      throw Problem.of(
          Problem.Kind.INPUT,
          "the result has over " + MOST_ROWS + " labelled rows. Narrow the query.",
          null);
    }
    Result result = Result.of(list.columns(), list.rows());
    RowOrder.apply(request.select(), list.columns(), result, warnings);
    return result;
  }

  /** JDBC has no other place for a doubt than among its warnings. */
  private static Assessment doubting(Assessment result, Warnings warnings) {
    result
        .doubts()
        .keySet()
        .forEach(doubt -> warnings.add(doubt.code(), "Cannot tell: " + doubt.message()));
    return result;
  }

  private static PlanNode plan(Assessment result, Request request) {
    requireSuccess(result, request);
    return requireNonNull(result.ports().get(0).plan());
  }

  private static void requireSuccess(Assessment result, Request request) {
    Problem error = result.ports().get(0).error();
    if (error != null) {
      throw explained(error, request);
    }
  }

  private static Problem explained(Problem error, Request request) {
    for (String label : List.of("_type", "_track", "_coef")) {
      if (SqlText.names(request.select()).contains(label) && error.getMessage().contains(label)) {
        return Problem.of(
            error.kind(),
            "`%s` is added to the result, and the SQL cannot read it. Leave it out, and filter in the client."
                .formatted(label),
            null);
      }
    }
    return error;
  }

  private static List<List<@Nullable String>> nodes(PlanNode node, @Nullable String parent) {
    String id = Integer.toString(node.id());
    List<@Nullable String> row =
        new ArrayList<>(Arrays.asList(id, parent, node.operator(), node.detail()));
    Counts counts = node.counts();
    row.addAll(
        counts == null
            ? Collections.nCopies(4, null)
            : Stream.of(counts.similar(), counts.different(), counts.missed(), counts.extra())
                .map(String::valueOf)
                .toList());
    row.add(node.note());
    List<List<@Nullable String>> rows = new ArrayList<>(List.of(row));
    node.inputs().forEach(input -> rows.addAll(nodes(input, id)));
    return rows;
  }
}
