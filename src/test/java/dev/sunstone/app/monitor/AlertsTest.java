package dev.sunstone.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.sunstone.product.ServiceLevels;
import dev.sunstone.support.Cli;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a webhook gets, and what its answers do. */
class AlertsTest extends Scenario {
  @ParameterizedTest
  @CsvSource({
    "400, closed 1",
    "404, closed 1",
    "408, opened 1|closed 1",
    "429, opened 1|closed 1",
    "503, opened 1|closed 1"
  })
  void onlyAPassingFaultKeepsAnAlert(String status, String events) {
    webhook.answers.add(status);

    assertThat(breach(shop("qualityAtLeast: 0.9")).err())
        .contains("status " + status)
        .doesNotContain("secret-path");
    orders("2,5,1");
    run(shop("qualityAtLeast: 0.9"), Instant.now().plusSeconds(5), Optional.empty());

    assertThat(webhook.events()).containsExactly(events.split("\\|"));
  }

  @Test
  void aShortWaitIsWaitedOut() {
    webhook.answers.add("429 1");

    assertThat(breach(shop("qualityAtLeast: 0.9")).err()).doesNotContain("alert");
    assertThat(webhook.events()).containsExactly("opened 1");
    assertThat(webhook.alerts.get(0).has("notBefore")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"429 3600", "503 Fri, 31 Dec 2100 23:59:59 GMT"})
  void aLongWaitHoldsForLaterRuns(String answer) {
    webhook.answers.add(answer);

    breach(shop("qualityAtLeast: 0.9"));

    assertThat(breach(shop("qualityAtLeast: 0.9")).err()).contains("asked to wait until");
    assertThat(webhook.logins).as("requests").hasSize(1);
  }

  @Test
  void aLoginInTheUrlIsSent() throws IOException {
    Path product = shop("qualityAtLeast: 0.9");
    Files.writeString(product, Files.readString(product).replace("http://", "http://ada:p%40ss@"));

    breach(product);

    assertThat(webhook.logins).containsExactly("Basic YWRhOnBAc3M=");
  }

  @Test
  void discordGetsAShortTextThatMentionsNobody() {
    incident(monitored("discord"), "--note", "``` @everyone <b> " + "x".repeat(3000));

    JsonNode alert = Iterables.getOnlyElement(webhook.alerts);
    assertThat(alert.get("content").asText())
        .startsWith("```\nIncident 1")
        .contains("''' @everyone <b>")
        .hasSizeLessThan(2000);
    assertThat(alert.get("allowed_mentions")).hasToString("{\"parse\":[]}");
  }

  @Test
  void googleChatGetsTextAloneThatMentionsNobody() {
    incident(monitored("google"), "--note", "``` <users/all> <https://a.example|b>");

    JsonNode alert = Iterables.getOnlyElement(webhook.alerts);
    assertThat(alert.fieldNames()).toIterable().containsExactly("text");
    assertThat(alert.get("text").asText()).contains("Incident 1", "users/all").doesNotContain("<");
  }

  @Test
  void teamsGetsACard() {
    incident(monitored("Teams"), "--note", "[a](b) & c");

    JsonNode alert = Iterables.getOnlyElement(webhook.alerts);
    assertThat(alert.get("type").asText()).isEqualTo("message");
    assertThat(alert.at("/attachments/0/contentType").asText())
        .isEqualTo("application/vnd.microsoft.card.adaptive");
    assertThat(alert.at("/attachments/0/content/body").findValuesAsText("text"))
        .anyMatch(line -> line.endsWith("[a](b) & c"));
  }

  @ParameterizedTest
  @CsvSource({
    "discord.com/api/webhooks/1/a, DISCORD",
    "discord.com/api/webhooks/1/a/slack, SLACK",
    "prod-1.westus.logic.azure.com:443/workflows/a, TEAMS",
    "chat.googleapis.com/v1/spaces/a/messages?key=b, GOOGLE",
    "notdiscord.com/a, SLACK"
  })
  void theHostTellsTheFormat(String url, ServiceLevels.Chat chat) {
    assertThat(AlertBody.chatAt(URI.create("https://" + url))).isEqualTo(chat);
  }

  private Path monitored(String format) {
    Path product = shop("webhookFormat: " + format);
    run(product, 0);
    return product;
  }

  private Cli breach(Path product) {
    orders("2,,1");
    return Cli.run("monitor", product, "--history", history, "--worlds", 2);
  }
}
