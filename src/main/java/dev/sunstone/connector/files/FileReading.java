package dev.sunstone.connector.files;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.CsvOptions;
import java.nio.file.Path;

/** One file as it is being read: with its input's options, into the engine. */
record FileReading(Path file, CsvOptions options, EmbeddedEngine engine, Warnings warnings) {
  Place line(int number) {
    return new Place(file.toString(), number);
  }

  void warn(String code, String message) {
    warnings.add(code, message);
  }
}
