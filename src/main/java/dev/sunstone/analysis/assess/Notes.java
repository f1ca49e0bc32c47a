package dev.sunstone.analysis.assess;

import static java.util.stream.Collectors.joining;

import dev.sunstone.eval.compare.Counts;
import dev.sunstone.plan.Aggregation;
import dev.sunstone.plan.Attribute;
import dev.sunstone.plan.Collapse;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Limit;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.OuterJoin;
import dev.sunstone.plan.OwnFlags;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.Windowing;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.apache.calcite.rel.core.JoinRelType;

/** The sentence on how a node changes the counts that it is given. */
public record Notes(
    TrackedRel node, Counts counts, Function<TrackedRel, Optional<Counts>> countsOf) {
  private static final double NOTICEABLE = 1e-6;
  private static final double NOTICEABLE_FACTOR = 1.2;

  public Optional<String> sentence() {
    if (node instanceof Scan scan) {
      return scan(scan);
    }
    if (node.children().isEmpty() || node instanceof Opaque) {
      return Optional.empty();
    }
    TrackedRel from = node instanceof Collapse collapse ? collapse.outer() : node.input();
    if (node instanceof OuterJoin join && join.type() == JoinRelType.RIGHT) {
      from = join.right();
    }
    return countsOf
        .apply(from)
        .filter(in -> node instanceof OuterJoin || changes(in))
        .map(this::sentence)
        .filter(s -> !s.isEmpty());
  }

  private String sentence(Counts in) {
    if (node instanceof FilterBoolean filter) {
      return filter(filter, in)
          + (filter.base() instanceof CrossProduct product ? multiplied(product) : "");
    } else if (node instanceof DropAttribute drop) {
      List<Attribute> own = drop.dropped().stream().filter(a -> !a.name().startsWith("(")).toList();
      return rows(in.different() - counts.different())
          + " right again: nothing above shows the "
          + doubt()
          + " "
          + flagged(own.isEmpty() ? drop.dropped() : own);
    } else if (node instanceof CrossProduct) {
      return "Pairs every row with every other: "
          + Numbers.count(counts.observed(), "pair")
          + ", each as right as its two rows";
    } else if (node instanceof Collapse collapse) {
      return "Keeps %s of %s, those with %s match%s"
          .formatted(
              Numbers.count(counts.observed()),
              rows(in.observed()),
              collapse.negated() ? "no" : "a",
              damage(List.of(in)));
    } else if (node instanceof OuterJoin join) {
      String sentence = outerJoin(join, in);
      return sentence.isEmpty() ? "" : sentence + multiplied(join);
    } else if (node instanceof Aggregation) {
      return aggregation(in);
    } else if (node instanceof Windowing) {
      return "%s wrong: a %s row changes the result for others in its partition"
          .formatted(Numbers.count(counts.different() - in.different(), "more row"), doubt());
    } else if (node instanceof Limit) {
      return "Keeps %s of %s%s"
          .formatted(
              Numbers.count(counts.observed()),
              rows(in.observed()),
              counts.extra() > NOTICEABLE
                  ? ", and " + Numbers.count(counts.extra()) + " of them should not be there"
                  : "");
    } else if (node instanceof OwnFlags) {
      return "The port's own checks find %s wrong and %s spurious"
          .formatted(
              Numbers.count(Math.max(0, counts.different() - in.different()), "more row"),
              Numbers.count(Math.max(0, counts.extra() - in.extra())));
    } else if (node instanceof Port port) {
      return port(port, in);
    }
    return "Gives %s from its inputs, with %s wrong, %s missing and %s spurious"
        .formatted(
            rows(counts.observed()),
            Numbers.count(counts.different()),
            Numbers.count(counts.missed()),
            Numbers.count(counts.extra()));
  }

  private Optional<String> scan(Scan scan) {
    List<String> parts = new ArrayList<>();
    if (counts.different() > NOTICEABLE) {
      parts.add(rows(counts.different()) + " with a " + doubt() + " " + flagged(scan.attributes()));
    }
    if (counts.extra() > NOTICEABLE) {
      parts.add(rows(counts.extra()) + " spurious");
    }
    if (counts.missed() > NOTICEABLE) {
      parts.add(rows(counts.missed()) + " missing");
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(String.join(", and ", parts));
  }

  /**
   * The difference from the input is the number of rows lost here only if none was missing before.
   */
  private String filter(FilterBoolean filter, Counts in) {
    boolean isJoin = filter.base() instanceof CrossProduct;
    String kept =
        "Keeps %s of %s"
            .formatted(
                Numbers.count(counts.observed()),
                isJoin ? Numbers.count(in.observed(), "pair") : rows(in.observed()));
    Attribute test = filter.decidingAttributes().get(0);
    if (!test.flagged() || counts.missed() + counts.extra() < NOTICEABLE) {
      return kept;
    }
    // A join's input is all the pairs, so what it is given is what its two sides have.
    List<Counts> given =
        isJoin
            ? filter.base().children().stream()
                .flatMap(side -> countsOf.apply(side).stream())
                .toList()
            : List.of(in);
    // Which flags reach a column of an opaque node is not known.
    if (!filter.nodes(Opaque.class).isEmpty()
        || Damage.arisingAt(node, counts, countsOf).isEmpty()) {
      return kept + damage(given);
    }
    String condition = "`" + filter.detail() + "`";
    String cause =
        " on a "
            + doubt()
            + " "
            + (test.sources().isEmpty()
                ? "count"
                : test.sources().stream()
                    .map(InputColumn::name)
                    .distinct()
                    .collect(joining(" or ")));
    if (in.missed() + in.extra() > NOTICEABLE) {
      return "%s%s, since %s can be wrong%s".formatted(kept, damage(given), condition, cause);
    }
    if (counts.extra() < NOTICEABLE) {
      return "%s missing: %s is false%s".formatted(rows(counts.missed()), condition, cause);
    }
    return counts.missed() < NOTICEABLE
        ? "%s spurious: %s is true%s".formatted(rows(counts.extra()), condition, cause)
        : "%s missing and %s spurious: %s is wrong%s"
            .formatted(rows(counts.missed()), Numbers.count(counts.extra()), condition, cause);
  }

  private String outerJoin(OuterJoin join, Counts kept) {
    if (!changes(kept)) {
      return "";
    }
    boolean partnersVary =
        join.decidingAttributes().stream().anyMatch(Attribute::flagged)
            || countsOf
                .apply(join.type() == JoinRelType.RIGHT ? join.input() : join.right())
                .filter(c -> c.missed() + c.extra() > NOTICEABLE)
                .isPresent();
    double misjoined = counts.extra() - kept.extra();
    if (partnersVary && misjoined > NOTICEABLE) {
      return "%s with the wrong partner, or none: the %s JOIN pads with NULLs what an inner join would lose, so the row count hides the damage"
          .formatted(
              Numbers.count(misjoined, kept.extra() > NOTICEABLE ? "more row" : "row"),
              join.type());
    }
    return "Keeps every row, with its partners or NULLs: "
        + rows(counts.observed())
        + (counts.different() > NOTICEABLE
            ? ", " + Numbers.count(counts.different()) + " wrong"
            : "");
  }

  /** A joined row with the wrong partner is both missed and extra, and counts once here. */
  private String multiplied(TrackedRel join) {
    double bad = counts.different() + Math.max(counts.missed(), counts.extra());
    double given =
        join.children().stream()
            .flatMap(input -> countsOf.apply(input).stream())
            .mapToDouble(input -> input.different() + input.missed() + input.extra())
            .sum();
    double factor = bad / given;
    if (given < NOTICEABLE || factor < NOTICEABLE_FACTOR) {
      return "";
    }
    return ". The join multiplies the damage by %s: from %s to %s%s"
        .formatted(
            Numbers.count(factor),
            Numbers.count(given, "bad row"),
            Numbers.count(bad),
            Math.min(counts.missed(), counts.extra()) < NOTICEABLE
                ? ""
                : ", where a missing and a spurious one count as one");
  }

  private String aggregation(Counts in) {
    String groups = Numbers.count(counts.observed(), "group");
    double bad = in.different() + in.missed() + in.extra();
    double spoiled = counts.different() + counts.missed() + counts.extra();
    if (bad < NOTICEABLE) {
      return "Folds " + rows(in.observed()) + " into " + groups;
    }
    if (counts.observed() == 1 && counts.different() > NOTICEABLE) {
      return "Spreads the damage: %s of the rows are bad, and all go into one result"
          .formatted(Numbers.percent(bad / (in.observed() + in.missed())));
    }
    double before = bad / (in.observed() + in.missed());
    double after = spoiled < NOTICEABLE ? 0 : spoiled / (counts.observed() + counts.missed());
    return "%s the damage: %s of the rows are bad, and so are %s of the %s"
        .formatted(
            after > before ? "Spreads" : "Absorbs some of",
            Numbers.percent(before),
            Numbers.percent(after),
            groups);
  }

  private String port(Port port, Counts in) {
    String key = "(" + Sql.list(port.shape().keyNames()) + ")";
    if (counts.extra() > in.extra() + NOTICEABLE) {
      return "%s both spurious and missing: the wrong cell is in the key %s"
          .formatted(Numbers.count(counts.extra() - in.extra(), "more row"), key);
    }
    if (counts.extra() < in.extra() - NOTICEABLE) {
      double met = in.extra() - counts.extra();
      double wrong = Math.max(0, Math.min(met, counts.different() - in.different()));
      boolean isOne = Numbers.count(met).equals("1");
      return "Matched by the key %s, %s that seemed spurious %s a missing one, and %s"
          .formatted(
              key,
              rows(met),
              isOne ? "meets" : "meet",
              met - wrong < NOTICEABLE
                  ? (isOne ? "counts" : "count") + " as wrong"
                  : "that leaves " + rows(met - wrong) + " right after all");
    }
    return counts.similar() > in.similar()
        ? rows(counts.similar() - in.similar())
            + (port.shape().tolerances().isEmpty()
                ? " right after all, matched by the key " + key
                : " within the tolerance")
        : "Matches rows by the key " + key;
  }

  /** What earlier steps have lost is not this one's doing. */
  private String damage(List<Counts> given) {
    double lost = given.stream().mapToDouble(Counts::missed).sum();
    double added = given.stream().mapToDouble(Counts::extra).sum();
    if (counts.missed() + counts.extra() < NOTICEABLE) {
      return "";
    }
    String left =
        "%s missing and %s spurious"
            .formatted(Numbers.count(counts.missed()), Numbers.count(counts.extra()));
    return lost + added < NOTICEABLE
        ? ": flags leave " + left
        : ". Earlier steps left %s missing and %s spurious, and this one leaves %s"
            .formatted(Numbers.count(lost), Numbers.count(added), left);
  }

  private boolean changes(Counts in) {
    return DoubleStream.of(
            in.similar() - counts.similar(),
            in.different() - counts.different(),
            in.missed() - counts.missed(),
            in.extra() - counts.extra())
        .anyMatch(change -> Math.abs(change) > NOTICEABLE + 1e-10 * in.observed());
  }

  /** After a review, a cell with no flag may be wrong too. */
  private String doubt() {
    return node.nodes(Scan.class).stream().anyMatch(scan -> scan.table().review().isPresent())
        ? "doubtful"
        : "flagged";
  }

  private static String flagged(List<Attribute> attributes) {
    return attributes.stream()
        .filter(Attribute::flagged)
        .map(Attribute::name)
        .distinct()
        .collect(joining(" or "));
  }

  private static String rows(double count) {
    return Numbers.count(count, "row");
  }
}
