package dev.sunstone.dbt;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sunstone.frontend.text.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Tells whether an incremental model was compiled for its whole table. The manifest does not say,
 * so each {@code is_incremental()} block of its template is looked for in the compiled SQL.
 */
record Increment(Manifest manifest, String id) {
  /** The block's text up to the next statement, and that statement's word. */
  private static final Pattern BLOCK =
      Pattern.compile(
          "\\{%[-+]?\\s*if\\s+is_incremental\\(\\)\\s*[-+]?%}(.*?)\\{%[-+]?\\s*(\\w+)",
          Pattern.DOTALL);

  private static final Pattern EXPRESSION =
      Pattern.compile("\\{\\{.*?}}|\\{#.*?#}", Pattern.DOTALL);

  /** The SQL of a full refresh, if it is that already or differs only by plain blocks. */
  Optional<String> whole(String compiled) {
    String relation = manifest.text(id, "/relation_name");
    String template =
        (manifest.text(id, "/raw_code") + manifest.text(id, "/raw_sql"))
            .replaceAll("\\{\\{-?\\s*this\\s*-?}}", Matcher.quoteReplacement(relation));
    List<MatchResult> blocks = BLOCK.matcher(template).results().toList();
    if (blocks.size() != StringUtils.countMatches(template, "is_incremental")
        || manifest.text(id, "/config/incremental_strategy").equals("microbatch")) {
      return Optional.empty();
    }
    String sql = compiled;
    for (MatchResult block : blocks) {
      Pattern text = Pattern.compile(asPattern(block.group(1)), Pattern.DOTALL);
      List<MatchResult> found = text.matcher(sql).results().limit(2).toList();
      if (!found.isEmpty()) {
        if (found.size() > 1
            || text.matcher(template).results().count() > 1
            || !block.group(2).equals("endif")
            || EXPRESSION.matcher(block.group(1)).find()) {
          return Optional.empty();
        }
        int lines = StringUtils.countMatches(found.get(0).group(), '\n');
        sql = text.matcher(sql).replaceFirst(" " + "\n".repeat(lines));
      }
    }
    Pattern own = Pattern.compile(Pattern.quote(relation) + "(?!\\w)");
    boolean readsItself = !relation.isEmpty() && own.matcher(SqlText.withoutComments(sql)).find();
    return readsItself ? Optional.empty() : Optional.of(sql);
  }

  boolean callsMacros() {
    return Pattern.compile(
            "\\{\\{-?\\s*(?!(ref|source|config|var|env_var|dbt\\.\\w+|dbt_utils\\.\\w+)\\s*\\()[\\w.]+\\s*\\(")
        .matcher(manifest.text(id, "/raw_code"))
        .find();
  }

  /** Finds the text however it is spaced, and whatever its expressions gave. */
  private static String asPattern(String block) {
    return EXPRESSION
        .splitAsStream(block)
        .filter(piece -> !piece.isBlank())
        .map(piece -> Splitter.onPattern("\\s+").splitToStream(piece.strip()))
        .map(words -> words.map(Pattern::quote).collect(joining("\\s+")))
        .collect(joining(".*?"));
  }
}
