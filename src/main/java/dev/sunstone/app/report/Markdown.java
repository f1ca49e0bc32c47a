package dev.sunstone.app.report;

import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** A Markdown document, block by block. Empty blocks are left out. */
final class Markdown {
  /** What Markdown would take for markup or a link. An underscore inside a word is neither. */
  private static final Pattern MARK =
      Pattern.compile(
          "[\\\\`*\\[\\]<>|#~&$!@]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])|:(?=//)|(?<=www)\\.");

  private final StringJoiner blocks = new StringJoiner("\n\n", "", "\n");

  Markdown(String heading) {
    raw("### " + inert(heading));
  }

  static String inert(String text) {
    return MARK.matcher(TextReport.printable(text)).replaceAll("\\\\$0");
  }

  Markdown raw(String block) {
    if (!block.isEmpty()) {
      blocks.add(block);
    }
    return this;
  }

  Markdown paragraph(List<String> sentences) {
    return raw(inert(String.join(" ", sentences)));
  }

  Markdown lines(String prefix, List<String> lines) {
    return raw(String.join("\n", Sql.map(lines, line -> prefix + inert(line))));
  }

  Markdown labelled(String label, List<String> messages) {
    messages.forEach(message -> raw("**" + label + ":** " + inert(message)));
    return this;
  }

  @Override
  public String toString() {
    return blocks.toString();
  }
}
