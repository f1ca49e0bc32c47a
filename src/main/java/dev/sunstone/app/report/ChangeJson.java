package dev.sunstone.app.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.change.Change;
import dev.sunstone.analysis.change.RowChange;
import dev.sunstone.analysis.change.Shift;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;

/** The JSON form of a comparison. */
public record ChangeJson(Change change) {
  public String render(List<Warning> warnings) {
    ObjectNode root =
        JsonReport.object().put("product", change.product()).put("passes", change.passes());
    root.put("verdict", new ChangeReport(change).verdict());
    root.put("rate", change.terms().rate())
        .put("maxRise", change.terms().maxRise())
        .put("tried", change.trials());
    root.putObject("checks")
        .putPOJO("added", change.checks().added())
        .putPOJO("removed", change.checks().removed())
        .putPOJO("changed", change.checks().changed())
        .putPOJO("blinded", change.blinded())
        .putPOJO("unjudged", change.unjudged())
        .putPOJO("silenced", change.silenced());
    root.putPOJO("ports", change.ports());
    ArrayNode rows = root.putArray("rows");
    change.rows().forEach(port -> rows(rows.addObject(), port));
    ArrayNode trials = root.putArray("trials");
    change.shifts().forEach(shift -> shift(trials.addObject(), shift));
    root.putPOJO("doubts", change.doubts()).putPOJO("failingInBase", change.failingInBase());
    return JsonReport.render(
        root.putPOJO("errors", Sql.map(change.failures(), Problem::getMessage)), warnings);
  }

  private static void rows(ObjectNode json, RowChange port) {
    JsonReport.counts(
        json.put("port", port.port()).putPOJO("key", port.key()), Optional.of(port.counts()));
    json.putPOJO("columns", port.columns())
        .putPOJO("addedColumns", port.addedColumns())
        .putPOJO("removedColumns", port.removedColumns());
  }

  private static void shift(ObjectNode json, Shift shift) {
    ObjectNode ports =
        WhatIfReport.name(json, shift.trial())
            .put("caughtBefore", shift.caughtBefore())
            .put("caught", shift.caught())
            .putObject("ports");
    for (Shift.InPort port : shift.ports()) {
      ObjectNode own =
          ports
              .putObject(port.name())
              .put("uncaughtBefore", port.before())
              .put("uncaught", port.now());
      WhatIfReport.harm(own.putPOJO("exposures", port.exposures()), port.harm());
    }
    Optional.ofNullable(shift.advice())
        .ifPresent(advice -> new AdviceText(shift.trial(), advice).addTo(json));
  }
}
