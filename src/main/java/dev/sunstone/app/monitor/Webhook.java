package dev.sunstone.app.monitor;

import static java.util.Objects.requireNonNull;

import dev.sunstone.connector.Environment;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/**
 * Posts a product's unsent alerts, oldest first. Its URL may hold a secret, and is neither stored
 * nor shown.
 */
final class Webhook {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private Webhook() {}

  /**
   * Each is posted and forgotten in one turn at the history, so two monitors do not both post it.
   */
  static void deliver(History history, Warnings warnings) {
    Text url = history.product().levels().webhook();
    boolean more = url != null;
    while (more) {
      more =
          history.transaction(
              () -> {
                Optional<History.Alert> alert = history.oldestAlert();
                Optional<String> failure =
                    alert.flatMap(oldest -> post(requireNonNull(url), oldest.body()));
                failure.ifPresentOrElse(
                    reason ->
                        warnings.add(
                            "alert-not-sent",
                            "An alert was not delivered ("
                                + reason
                                + "). It is kept for the next run."),
                    () -> alert.ifPresent(history::forget));
                return alert.isPresent() && failure.isEmpty();
              });
    }
  }

  /** A mistyped URL should show now, and not when the first incident opens. */
  static HttpRequest.Builder request(Text url) {
    try {
      return HttpRequest.newBuilder(URI.create(Environment.expand(url).value().strip()))
          .timeout(PATIENCE)
          .header("Content-Type", "application/json");
    } catch (IllegalArgumentException e) {
      throw Problem.input(url.place(), "the `webhook` is no http or https URL. Correct it.");
    }
  }

  private static Optional<String> post(Text url, String body) {
    try {
      HttpResponse<InputStream> response =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(PATIENCE)
              .build()
              .send(
                  request(url).POST(HttpRequest.BodyPublishers.ofString(body)).build(),
                  HttpResponse.BodyHandlers.ofInputStream());
      response.body().close();
      return response.statusCode() / 100 == 2
          ? Optional.empty()
          : Optional.of("status " + response.statusCode());
    } catch (IOException e) {
      return Optional.of(e.getClass().getSimpleName());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }
}
