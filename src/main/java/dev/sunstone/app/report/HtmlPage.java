package dev.sunstone.app.report;

import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.head;
import static j2html.TagCreator.html;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.p;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.script;
import static j2html.TagCreator.style;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.problem.Resource;
import j2html.tags.DomContent;
import java.util.Base64;

/** The frame of a page. It loads nothing, and runs no script but its own. */
public final class HtmlPage {
  private HtmlPage() {}

  public static String render(String heading, DomContent content) {
    String css = Resource.text(HtmlPage.class, "page.css");
    String js = Resource.text(HtmlPage.class, "page.js");
    String policy = "default-src 'none'; style-src " + digest(css) + "; script-src " + digest(js);
    DomContent head =
        head(
            meta().withCharset("utf-8"),
            meta().attr("http-equiv", "Content-Security-Policy").withContent(policy),
            meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
            title(heading),
            style(rawHtml(css)));
    DomContent page = html(head, body(content, script(rawHtml(js)))).withLang("en");
    return "<!DOCTYPE html>\n" + page.render() + "\n";
  }

  /** An anchor is made of a name, so that a link to it holds from run to run. */
  static String anchor(String kind, String name) {
    return kind + "-" + Dataset.escape(name);
  }

  static DomContent link(String kind, String name) {
    return a(name).withHref("#" + anchor(kind, name));
  }

  public static DomContent aside(String text) {
    return p(Prose.PLAIN.of(text)).withClass("aside");
  }

  private static String digest(String text) {
    return "'sha256-"
        + Base64.getEncoder().encodeToString(Hashing.sha256().hashString(text, UTF_8).asBytes())
        + "'";
  }
}
