package dev.sunstone.app.report;

import static j2html.TagCreator.b;
import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.iff;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.analysis.explain.ModelGraph;
import dev.sunstone.eval.compare.Counts;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The steps that the user wrote, as nested lists that fit any width.
 *
 * @param onPage the ports that can be linked to
 */
record StepOutline(Set<String> onPage) {
  DomContent render(PlanNode root) {
    String legend =
        "A tinted step is one at which rows go bad. A bar marks a step that only passes bad rows"
            + " on. The counts are of all the rows that leave a step.";
    return div(
        div(chain(root)).withClass("steps"),
        iff(
            root.nodes().anyMatch(node -> !PlanPicture.damage(node).isEmpty()),
            HtmlPage.aside(legend)));
  }

  /** Steps with one input stay at one depth. */
  private DomContent chain(PlanNode top) {
    List<DomContent> steps = new ArrayList<>(List.of(step(top)));
    PlanNode node = top;
    while (node.inputs().size() == 1) {
      node = node.inputs().get(0);
      steps.add(step(node));
    }
    for (PlanNode input : node.inputs()) {
      String style = PlanPicture.damage(input).isEmpty() ? "branch" : "branch damaged";
      steps.add(div(chain(input)).withClass(style));
    }
    return each(steps, step -> step);
  }

  private DomContent step(PlanNode node) {
    Counts counts = node.counts();
    boolean isOrigin = !node.arising().isEmpty();
    String sentence = PlanPicture.sentence(node);
    String score =
        counts == null
            ? ""
            : Numbers.count(counts.similar())
                + " right"
                + Phrases.damage(counts).map(", "::concat).orElse("");
    DomContent detail = code(node.detail() + (node.sameAs() == null ? "" : ", as above"));
    return details(
            summary(b(node.operator()), text(" "), detail, span(score).withClass("score")),
            p(Prose.PLAIN.of(sentence.isEmpty() ? "Its rows were not counted." : sentence)),
            ModelGraph.portAt(node)
                .filter(onPage::contains)
                .<DomContent>map(port -> p(text("See "), HtmlPage.link("port", port)))
                .orElse(text("")))
        .withClass(
            "step" + (isOrigin ? " origin" : PlanPicture.damage(node).isEmpty() ? "" : " damaged"))
        .condAttr(isOrigin, "open", null);
  }
}
