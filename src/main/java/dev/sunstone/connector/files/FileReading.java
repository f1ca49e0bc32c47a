package dev.sunstone.connector.files;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.CsvOptions;
import java.nio.file.Path;

/** One file or folder as it is being read: with what its input says, into the engine. */
record FileReading(Path file, Declared declared, EmbeddedEngine engine, Warnings warnings) {
  CsvOptions options() {
    return declared.options();
  }

  FileReading of(Path part) {
    return new FileReading(part, declared, engine, warnings);
  }

  Place line(int number) {
    return new Place(file.toString(), number);
  }

  void warn(String code, String message) {
    warnings.add(code, message);
  }
}
