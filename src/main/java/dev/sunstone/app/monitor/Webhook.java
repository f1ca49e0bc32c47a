package dev.sunstone.app.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSet;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sunstone.connector.Environment;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.ServiceLevels;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/**
 * Posts a product's unsent alerts, oldest first. Its URL may hold a secret, and is neither stored
 * nor shown.
 */
final class Webhook {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration LONGEST_WAIT = Duration.ofDays(1);
  private static final int MOST_WAITS = 3;

  /** The client errors that say "not now". Any other would be the same next time. */
  private static final ImmutableSet<Integer> PASSING = ImmutableSet.of(408, 425, 429);

  private final History history;
  private final Warnings warnings;
  private final Text url;
  private int waits;

  private Webhook(History history, Warnings warnings, Text url) {
    this.history = history;
    this.warnings = warnings;
    this.url = url;
  }

  /**
   * An alert is posted and deleted in one transaction, so two monitors do not both post it. Pauses
   * lie between transactions, and hold up no other writer.
   */
  static void deliver(History history, Warnings warnings) {
    Text url = history.product().levels().webhook();
    if (url == null) {
      return;
    }
    Webhook webhook = new Webhook(history, warnings, url);
    Optional<Duration> pause = Optional.of(Duration.ZERO);
    while (pause.isPresent()) {
      Uninterruptibles.sleepUninterruptibly(pause.get());
      pause = history.transaction(() -> history.oldestAlert().flatMap(webhook::attempt));
    }
  }

  /** A mistyped URL should show now, and not when the first incident opens. */
  static HttpRequest.Builder request(Text url) {
    try {
      URI address = URI.create(Environment.expand(url).value().strip());
      HttpRequest.Builder request =
          HttpRequest.newBuilder(address)
              .timeout(PATIENCE)
              .header("Content-Type", "application/json; charset=UTF-8");
      String login = address.getUserInfo();
      if (login != null) {
        byte[] pair = (login.contains(":") ? login : login + ":").getBytes(UTF_8);
        request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
      }
      return request;
    } catch (IllegalArgumentException e) {
      throw Problem.input(url.place(), "the `webhook` is no http or https URL. Correct it.");
    }
  }

  /** Gives the pause before the next post, or nothing if the rest is left to another run. */
  private Optional<Duration> attempt(History.Alert alert) {
    Duration early = Duration.between(Instant.now(), alert.notBefore());
    if (!early.isNegative()) {
      Instant until = alert.notBefore().truncatedTo(ChronoUnit.SECONDS);
      return early.compareTo(PATIENCE) <= 0 && waits++ < MOST_WAITS
          ? Optional.of(early.plusMillis(5))
          : kept("the webhook asked to wait until " + until);
    }
    HttpResponse<?> response;
    try {
      response = post(alert);
    } catch (IOException e) {
      return kept(e.getClass().getSimpleName());
    }
    int status = response.statusCode();
    boolean isRefused = status / 100 == 4 && !PASSING.contains(status);
    if (isRefused) {
      warnings.add(
          "alert-refused",
          "The webhook refused the alert that incident %s %s (status %d), so it is not sent again. Check the `webhook`, its login and `webhookFormat`."
              .formatted(
                  alert.body().at("/incident/number"),
                  alert.body().path("event").asText(),
                  status));
    }
    if (isRefused || status / 100 == 2) {
      history.forget(alert);
      return Optional.of(Duration.ZERO);
    }
    Optional<Instant> retry = response.headers().firstValue("Retry-After").flatMap(Webhook::moment);
    if (retry.isEmpty()) {
      return kept("status " + status);
    }
    history.postpone(alert, Comparators.min(retry.get(), Instant.now().plus(LONGEST_WAIT)));
    return Optional.of(Duration.ZERO);
  }

  private Optional<Duration> kept(String reason) {
    warnings.add(
        "alert-not-sent",
        "An alert was not delivered (" + reason + "). It is kept for the next run.");
    return Optional.empty();
  }

  /** Seconds or a date. It lies a second ahead at least, so that no answer makes a busy loop. */
  private static Optional<Instant> moment(String retryAfter) {
    try {
      return Optional.of(
          Comparators.max(
              Instant.now().plusSeconds(1),
              retryAfter.matches("\\d{1,12}(\\.\\d+)?")
                  ? Instant.now().plusMillis((long) (1000 * Double.parseDouble(retryAfter)))
                  : DateTimeFormatter.RFC_1123_DATE_TIME.parse(retryAfter, Instant::from)));
    } catch (DateTimeParseException neither) {
      return Optional.empty();
    }
  }

  private HttpResponse<?> post(History.Alert alert) throws IOException {
    ServiceLevels.Chat chat =
        Objects.requireNonNullElse(
            history.product().levels().webhookFormat(),
            AlertBody.chatAt(request(url).build().uri()));
    String body = AlertBody.in(chat, alert.body()).toString();
    HttpRequest post = request(url).POST(HttpRequest.BodyPublishers.ofString(body)).build();
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();
    try {
      HttpResponse<InputStream> response =
          client.send(post, HttpResponse.BodyHandlers.ofInputStream());
      response.body().close();
      return response;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }
}
