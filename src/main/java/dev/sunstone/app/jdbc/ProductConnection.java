package dev.sunstone.app.jdbc;

import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.UnregisteredDriver;

/**
 * A connection inside the client's own process. Avatica asks for its Meta before it has its
 * answers.
 */
final class ProductConnection extends AvaticaConnection {
  private final Answers answers;

  ProductConnection(
      UnregisteredDriver driver, AvaticaFactory factory, String url, Properties info) {
    super(driver, factory, url, info);
    this.answers = ProductDriver.answersAt(url);
  }

  Answers answers() {
    return answers;
  }
}
