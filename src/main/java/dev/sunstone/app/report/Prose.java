package dev.sunstone.app.report;

import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sentences on a page. Backquotes mark code, and the names of ports and checks become links. */
final class Prose {
  static final Prose PLAIN = new Prose(List.of(), List.of());

  /** A name with no space or punctuation in it is found by looking each word up. */
  private static final String WORD = "[^\\s,:;()`]*[^\\s,:;()`.]";

  private final Map<String, String> kinds = new HashMap<>();
  private final Pattern parts;

  Prose(Collection<String> ports, Collection<String> checks) {
    checks.forEach(name -> kinds.put(name, "check"));
    ports.forEach(name -> kinds.put(name, "port"));
    String phrases =
        kinds.keySet().stream()
            .filter(name -> !name.isEmpty() && !name.matches(WORD))
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(name -> Pattern.quote(name) + "|")
            .collect(joining());
    this.parts = Pattern.compile("`([^`]+)`|" + phrases + WORD);
  }

  /** Only a name's first use is a link, since a later one may be a column of that name. */
  DomContent of(String sentence) {
    List<DomContent> content = new ArrayList<>();
    Set<String> linked = new HashSet<>();
    int end = 0;
    for (Matcher part = parts.matcher(sentence); part.find(); ) {
      String kind = kinds.get(part.group());
      if (part.group(1) != null || (kind != null && linked.add(part.group()))) {
        content.add(text(sentence.substring(end, part.start())));
        content.add(
            part.group(1) != null
                ? code(part.group(1))
                : HtmlPage.link(requireNonNull(kind), part.group()));
        end = part.end();
      }
    }
    content.add(text(sentence.substring(end)));
    return each(content, part -> part);
  }

  DomContent paragraphs(List<String> sentences) {
    return each(sentences, sentence -> p(of(sentence)));
  }

  DomContent paragraphs(String style, List<String> sentences) {
    return each(sentences, sentence -> p(of(sentence)).withClass(style));
  }
}
