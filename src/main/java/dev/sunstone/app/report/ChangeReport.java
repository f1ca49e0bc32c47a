package dev.sunstone.app.report;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimaps;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.change.Change;
import dev.sunstone.analysis.change.RowChange;
import dev.sunstone.analysis.change.Shift;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warning;
import dev.sunstone.product.DeclaredChecks;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** A comparison as text, and as the Markdown of a comment on a pull request. */
public record ChangeReport(Change change) {
  private static final int MOST_LISTED = 10;
  private static final int MOST_NAMED = 3;

  public String text() {
    List<String> lines = new ArrayList<>(List.of(change.product() + ": " + verdict()));
    List<List<String>> paragraphs =
        List.of(
            notes(),
            slips(),
            shifts().lines(),
            rows(),
            advice().stream().flatMap(own -> own.lines().stream()).toList(),
            List.of(legend()));
    paragraphs.stream()
        .filter(own -> !own.isEmpty())
        .forEach(own -> lines.addAll(Sql.concat(List.of(""), own)));
    return TextReport.of(lines);
  }

  public String markdown(List<Warning> warnings) {
    Markdown page =
        new Markdown(change.product() + ": " + verdict())
            .labelled("Failed", Sql.map(change.failures(), Problem::getMessage))
            .lines("- ", notes());
    section(page, "What would now slip through", slips());
    page.raw(change.shifts().isEmpty() ? "" : "#### Where the uncaught loss differs")
        .raw(shifts().markdown());
    section(page, "What the change alters today", rows());
    page.raw(advice().isEmpty() ? "" : "#### What to add");
    advice().forEach(own -> own.addTo(page));
    return page.labelled("Warning", Sql.map(warnings, Warning::message))
        .paragraph(List.of(legend()))
        .toString();
  }

  String verdict() {
    if (!change.breaches().isEmpty()) {
      Shift worst = change.breaches().get(0);
      return "more fragile, since %s would now %s %s."
          .formatted(
              worst.trial(),
              worst.caught() < worst.caughtBefore()
                  ? "slip through to"
                  : "do more harm, unnoticed, to",
              telling(worst).name());
    } else if (!change.hushed().isEmpty()) {
      return "more fragile, since today's failures of "
          + Phrases.first(MOST_NAMED, change.hushed())
          + " would now go unseen.";
    } else if (!change.passes()) {
      return "cannot tell whether it is more fragile, since "
          + (change.failures().isEmpty()
              ? "a part of the change cannot be tried."
              : "a port fails.");
    }
    boolean isSafer =
        change.shifts().stream()
            .flatMap(shift -> shift.ports().stream())
            .allMatch(port -> port.rise() < 0);
    String protection =
        !change.silenced().isEmpty()
                || !change.doubts().isEmpty()
                || change.shifts().stream()
                    .anyMatch(shift -> shift.rise() > change.terms().maxRise())
            ? "more fragile only in what is accepted"
            : isSafer && !change.shifts().isEmpty() ? "better protected" : "no more fragile";
    return protection
        + (change.rows().isEmpty()
            ? ", and its rows are the same"
            : ", but the change alters " + Numbers.count((double) change.rows().size(), "port"))
        + (change.ports().added().isEmpty() && change.ports().removed().isEmpty()
            ? ""
            : " in the ports that both have")
        + (change.failingInBase().isEmpty() ? "." : ", as far as the base runs.");
  }

  private static void section(Markdown page, String title, List<String> lines) {
    page.raw(lines.isEmpty() ? "" : "#### " + title).lines("- ", lines);
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    BiConsumer<String, List<String>> note =
        (label, names) -> {
          if (!names.isEmpty()) {
            notes.add(label + ": " + Phrases.first(MOST_LISTED, names));
          }
        };
    Function<List<DeclaredChecks.Name>, List<String>> names =
        all -> Sql.map(all, DeclaredChecks.Name::name);
    note.accept("Checks removed", names.apply(change.checks().removed()));
    note.accept("Checks that can no longer fail on the errors that they caught", change.blinded());
    note.accept(
        "Checks that fail in the base, on rows that nothing flags now",
        Sql.map(
            change.silenced().entrySet(),
            own -> own.getKey() + " (" + Numbers.count((double) own.getValue(), "row") + ")"));
    note.accept("Not judged, since they caught none of the errors tried", change.unjudged());
    note.accept("Checks changed", names.apply(change.checks().changed()));
    note.accept("Checks added", names.apply(change.checks().added()));
    note.accept("Ports changed", change.ports().changed());
    note.accept("Ports added", change.ports().added());
    note.accept("Ports removed", change.ports().removed());
    change.doubts().forEach((port, why) -> notes.add("Cannot tell for " + port + ": " + why));
    Multimaps.invertFrom(Multimaps.forMap(change.failingInBase()), LinkedHashMultimap.create())
        .asMap()
        .forEach(
            (why, ports) ->
                notes.add(
                    "Not compared, since the base fails: %s (%s)"
                        .formatted(Phrases.named(ports), why)));
    return notes;
  }

  private List<String> slips() {
    return change.breaches().stream().limit(MOST_NAMED).map(this::slip).toList();
  }

  private String slip(Shift shift) {
    List<Shift.InPort> ports = breached(shift).toList();
    List<String> exposures =
        ports.stream().flatMap(port -> port.exposures().stream()).distinct().toList();
    Shift.InPort shown = telling(shift);
    return "%s would reach %s%s. In %s, %s."
        .formatted(
            StringUtils.capitalize(shift.trial().toString()),
            Phrases.first(MOST_NAMED, Sql.map(ports, Shift.InPort::name)),
            exposures.isEmpty()
                ? ""
                : ", and so the exposure"
                    + (exposures.size() > 1 ? "s " : " ")
                    + Phrases.first(MOST_NAMED, exposures),
            shown.name(),
            WhatIfReport.effect(shown.name(), shown.harm()));
  }

  /** The port that people read, before one that only other ports do. */
  private Shift.InPort telling(Shift shift) {
    return breached(shift)
        .findFirst()
        .orElseGet(
            () ->
                Collections.max(
                    shift.ports(), Comparator.comparingDouble(port -> Math.abs(port.rise()))));
  }

  private Stream<Shift.InPort> breached(Shift shift) {
    return shift.ports().stream()
        .filter(port -> port.exceeds(change.terms().maxRise()))
        .sorted(
            Comparator.<Shift.InPort, Boolean>comparing(port -> port.exposures().isEmpty())
                .thenComparing(port -> !port.isScored()));
  }

  private Grid<Shift> shifts() {
    Comparator<Shift> bySize =
        Comparator.comparingDouble(shift -> 0.0 - Math.abs(telling(shift).rise()));
    List<Shift> others =
        change.shifts().stream()
            .filter(shift -> !change.breaches().contains(shift))
            .sorted(bySize)
            .toList();
    return Grid.ifAny(Sql.concat(change.breaches(), others).stream().limit(MOST_LISTED).toList())
        .left("where", shift -> shift.trial().place())
        .left("error", shift -> shift.trial().mishap().toString())
        .right("caught", shift -> fromTo(shift.caughtBefore(), shift.caught()))
        .left("port", shift -> telling(shift).name())
        .right("uncaught loss", shift -> fromTo(telling(shift).before(), telling(shift).now()));
  }

  private static String fromTo(double before, double now) {
    if (before == now) {
      return Numbers.percent(now);
    }
    return Numbers.percent(before).equals(Numbers.percent(now))
        ? Numbers.percent(before, now) + " → " + Numbers.percent(now, before)
        : Numbers.percent(before) + " → " + Numbers.percent(now);
  }

  private List<String> rows() {
    List<String> lines =
        new ArrayList<>(
            change.rows().stream().limit(MOST_LISTED).map(ChangeReport::altered).toList());
    if (change.rows().size() > MOST_LISTED) {
      lines.add(
          "It also alters "
              + Phrases.named(Sql.map(Util.skip(change.rows(), MOST_LISTED), RowChange::port))
              + ".");
    }
    return lines;
  }

  private static String altered(RowChange port) {
    Counts counts = port.counts();
    List<String> parts = new ArrayList<>();
    Ord.forEach(
        List.of(counts.different(), counts.extra(), counts.missed()),
        (count, i) ->
            parts.add(
                count == 0
                    ? ""
                    : Numbers.count(count, "row") + List.of(" changed", " added", " gone").get(i)));
    parts.add(port.hasOtherRows() ? Numbers.count(counts.similar()) + " the same" : "");
    parts.add(
        port.addedColumns().isEmpty()
            ? ""
            : "new columns " + Phrases.first(MOST_NAMED, port.addedColumns()));
    parts.add(
        port.removedColumns().isEmpty()
            ? ""
            : "no more " + Phrases.first(MOST_NAMED, port.removedColumns()));
    parts.removeIf(String::isEmpty);
    List<String> columns =
        port.columns().stream()
            .sorted(
                Comparator.comparingDouble(
                    own -> 0.0 - Math.abs(requireNonNullElse(own.bias(), 0.0))))
            .map(
                own ->
                    own.name()
                        + (own.bias() == null || own.bias() == 0
                            ? " differs"
                            : " is "
                                + Numbers.percent(Math.abs(own.bias()))
                                + (own.bias() < 0 ? " lower" : " higher")))
            .toList();
    return port.port()
        + " has "
        + Sql.list(parts)
        + (columns.isEmpty() ? "" : ": " + Phrases.first(MOST_NAMED, columns))
        + ".";
  }

  private List<AdviceText> advice() {
    return change.shifts().stream()
        .flatMap(
            shift ->
                Stream.ofNullable(shift.advice()).map(own -> new AdviceText(shift.trial(), own)))
        .toList();
  }

  private String legend() {
    int more = change.shifts().size() - MOST_LISTED;
    return change.trials() == 0
        ? "No error needed trying: the ports' SQL is the same, and so is all that the checks ask."
        : "The uncaught loss is the share of a port's rows that errors in %s of a column or a table would spoil, times the share of those errors that nothing catches. It may rise by %s. %s tried%s."
            .formatted(
                Numbers.percent(change.terms().rate(), change.terms().rate()),
                Numbers.percent(change.terms().maxRise(), change.terms().maxRise()),
                change.trials() == 1
                    ? "One kind of error was"
                    : change.trials() + " kinds of error were",
                more > 0 ? ", and JSON has the other " + more + " that differ" : "");
  }
}
