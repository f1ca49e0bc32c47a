package dev.sunstone.app.jdbc;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** The key and the certificate with which a server speaks TLS. */
public final class Keystore {
  private Keystore() {}

  public static SSLContext read(Path file, String password, Place named) {
    try {
      KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
      boolean hasKey = false;
      for (String alias : Collections.list(store.aliases())) {
        hasKey |= store.isKeyEntry(alias);
      }
      if (!hasKey) {
        throw Problem.input(
            named, file + " holds no private key. Name the server's keystore, not a truststore.");
      }
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, password.toCharArray());
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(keys.getKeyManagers(), null, null);
      return tls;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw Problem.input(
          named,
          "%s cannot be opened (%s). Name a PKCS12 file, and check its password."
              .formatted(file, e.getMessage()));
    }
  }
}
