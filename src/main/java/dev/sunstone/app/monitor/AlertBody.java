package dev.sunstone.app.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.product.ServiceLevels;
import java.net.URI;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/**
 * An alert in the form that a webhook takes. The history keeps it in Slack's, which has every
 * field.
 */
final class AlertBody {
  /** Discord refuses over 2,000 characters. */
  private static final int LONGEST_TEXT = 1900;

  private AlertBody() {}

  static ServiceLevels.Chat chatAt(URI url) {
    String host = url.getHost().toLowerCase(Locale.ROOT);
    if (host.matches("(.*\\.)?discord(app)?\\.com") && !url.getPath().endsWith("/slack")) {
      return ServiceLevels.Chat.DISCORD;
    }
    if (host.equals("chat.googleapis.com")) {
      return ServiceLevels.Chat.GOOGLE;
    }
    return host.matches(".*\\.(logic\\.azure|powerplatform|webhook\\.office)\\.com")
        ? ServiceLevels.Chat.TEAMS
        : ServiceLevels.Chat.SLACK;
  }

  static String slackText(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  static ObjectNode in(ServiceLevels.Chat chat, ObjectNode kept) {
    String escaped = kept.path("text").asText();
    String whole = escaped.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    String text = StringUtils.abbreviate(whole, LONGEST_TEXT);
    return switch (chat) {
      case SLACK -> kept;
      case DISCORD -> discord(text);
      case TEAMS -> teams(text);
      case GOOGLE -> googleChat(text);
    };
  }

  /** Inside a code block, nothing is formatted. */
  private static String codeBlock(String text) {
    return "```\n" + text.replace('`', '\'') + "\n```";
  }

  /** It refuses any field that a Message lacks. It has no escape for a mention or a link. */
  private static ObjectNode googleChat(String text) {
    return JsonReport.object().put("text", codeBlock(text.replace('<', '‹').replace('>', '›')));
  }

  private static ObjectNode discord(String text) {
    ObjectNode message = JsonReport.object().put("content", codeBlock(text));
    message.putObject("allowed_mentions").putArray("parse");
    return message;
  }

  /** An Adaptive Card. Unlike a TextBlock, a TextRun is not read as Markdown. */
  private static ObjectNode teams(String text) {
    ObjectNode message = JsonReport.object().put("type", "message");
    ArrayNode body =
        message
            .putArray("attachments")
            .addObject()
            .put("contentType", "application/vnd.microsoft.card.adaptive")
            .putNull("contentUrl")
            .putObject("content")
            .put("$schema", "http://adaptivecards.io/schemas/adaptive-card.json")
            .put("type", "AdaptiveCard")
            .put("version", "1.2")
            .putArray("body");
    for (String line : text.lines().toList()) {
      ArrayNode inlines = body.addObject().put("type", "RichTextBlock").putArray("inlines");
      inlines.addObject().put("type", "TextRun").put("text", line.strip());
    }
    return message;
  }
}
