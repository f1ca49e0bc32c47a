package dev.sunstone.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import dev.sunstone.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the command line inside the test's process. */
public record Cli(int code, String out, String err) {
  public static final List<String> COUNTS = List.of("similar", "different", "missed", "extra");

  /** An array among the arguments stands for its items. */
  public static Cli run(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = words(arguments).toArray(String[]::new);
    int code = Main.run(words, new PrintWriter(out), new PrintWriter(err));
    return new Cli(code, out.toString(), err.toString());
  }

  public static Cli json(Object... arguments) {
    return run(arguments, "--format", "json");
  }

  public static Stream<String> words(Object argument) {
    return argument instanceof Object[] several
        ? Stream.of(several).flatMap(Cli::words)
        : Stream.of(String.valueOf(argument));
  }

  /** The four counts of a port or a plan node. */
  public static double[] counts(JsonNode node) {
    assertThat(node.path("similar").isNumber()).as("has counts: %s", node).isTrue();
    return COUNTS.stream().mapToDouble(count -> node.get(count).asDouble()).toArray();
  }

  public JsonNode tree() {
    assertThat(out).as("a report, but got: %s", err).isNotEmpty();
    try {
      return new ObjectMapper().readTree(out);
    } catch (JsonProcessingException e) {
      throw new AssertionError(out, e);
    }
  }

  public Map<String, JsonNode> ports() {
    Map<String, JsonNode> ports = new LinkedHashMap<>();
    tree().get("ports").forEach(port -> ports.put(port.get("name").asText(), port));
    return ports;
  }

  /** The only port. */
  public JsonNode port() {
    return Iterables.getOnlyElement(ports().values());
  }

  public Map<String, Long> flagged() {
    Map<String, Long> flagged = new LinkedHashMap<>();
    tree()
        .get("checks")
        .forEach(check -> flagged.put(check.get("name").asText(), check.get("flagged").asLong()));
    return flagged;
  }

  /** The codes of a port's doubts. */
  public List<String> doubts(String port) {
    return ports().get(port).get("doubts").findValuesAsText("code");
  }

  public List<String> warnings() {
    return tree().get("warnings").findValuesAsText("code");
  }
}
