package dev.sunstone.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A pattern flags the same cells in every engine: those that RE2 does not match. */
class PatternsTest {
  private static final List<String> CELLS =
      List.of(
          "a",
          "A",
          "ab",
          "aB",
          "a b",
          "a\nb",
          "a\n",
          "é",
          "É",
          "ß",
          "ẞ",
          "ſ",
          "\u212a",
          "İ",
          "ı",
          "i",
          "ς",
          "Σ",
          "я",
          "Я",
          "7",
          "٣",
          "_",
          "-",
          "]",
          "a.b",
          "\\",
          "\u000b",
          "\u00a0",
          "😀",
          "{,2}",
          "x".repeat(300),
          "x".repeat(501));
  private static final List<String> PATTERNS =
      List.of(
          "(?i)\\w",
          "(?i)\\W",
          "(?i)[a-z]+",
          "(?i)[^k]",
          "(?i)σ|ß|i|é",
          "(?i)[[:upper:]]",
          "[[:alpha:]]",
          "[[:^word:]]",
          "\\d",
          "\\s",
          "[^\\S]",
          ".",
          "(?s).+",
          ".{1,500}",
          "x{300}",
          "x{290,}",
          "x{0}a",
          "a(?i)b",
          "(?i:a)b|(?i)Я(?-i)",
          "(?i)(?-i:a)B",
          "\\pL",
          "\\p{Cyrillic}+",
          "\\PL",
          "(?i)\\p{Lu}",
          "\\Qa.b\\E",
          "(?P<first>a)b?",
          "a$\\n?",
          "(?m)a$\\n^b",
          "a\\b.*",
          "\\Bé\\B",
          "[]-]",
          "\\\\",
          "\\x{1F600}|\\x41|\\141",
          "{,2}",
          "a*?b+?",
          "[a&&b]+",
          "(a|)(|b)");

  @TempDir Path path;

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "SPARK"})
  void flagsWhatItFlagsInDuckDb(Server server) throws Exception {
    Folder folder = new Folder(path);
    // A cell occurs a number of times of its own, so that a count tells which were flagged.
    folder.table(
        "t",
        "id,s",
        IntStream.range(0, CELLS.size())
            .mapToObj(i -> (i + ",\"" + CELLS.get(i) + "\"\n").repeat(1 + i * i % 37))
            .collect(joining())
            .strip());
    List<Map<String, String>> checks =
        PATTERNS.stream()
            .map(
                pattern ->
                    Map.of("type", "domain", "column", "s", "pattern", pattern, "name", pattern))
            .toList();
    Path product =
        folder.product(
            "inputs: "
                + new ObjectMapper().writeValueAsString(Map.of("t", Map.of("checks", checks))));

    Map<String, Long> expected = Cli.json("assess", product, "--sql", "SELECT 1 AS n").flagged();

    assertThat(Set.copyOf(expected.values())).hasSizeGreaterThan(PATTERNS.size() / 2);
    assertThat(
            Cli.json("assess", ServerCopy.of(server, product, path), "--sql", "SELECT 1 AS n")
                .flagged())
        .containsExactlyEntriesOf(expected);
  }
}
