package dev.sunstone.app.report;

import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import dev.sunstone.review.Unseen;
import j2html.tags.DomContent;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A cell of the user's data, written so that a reader can judge it. */
final class CellDisplay {
  private static final int WIDEST = 60;

  /** A page stays small even if a cell holds a whole document. */
  private static final int LONGEST_ON_PAGE = 10_000;

  private CellDisplay() {}

  /** Each character can be seen, and no text can be taken for NULL or for nothing. */
  static String shown(@Nullable String cell) {
    if (cell == null) {
      return "NULL";
    }
    return cell.isEmpty() || cell.equals("NULL") ? "'" + cell + "'" : Unseen.marked(cell);
  }

  static String brief(String shown) {
    return StringUtils.abbreviate(shown, WIDEST);
  }

  /** The start of a long text unfolds to the whole. */
  static DomContent onPage(String shown) {
    return shown.length() <= WIDEST
        ? text(shown)
        : details(summary(brief(shown)), div(StringUtils.abbreviate(shown, LONGEST_ON_PAGE)))
            .withClass("long");
  }
}
