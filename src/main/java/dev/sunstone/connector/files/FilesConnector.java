package dev.sunstone.connector.files;

import dev.sunstone.catalog.LocalConnector;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Warnings;
import java.nio.file.Path;
import java.util.List;

/** A folder of CSV, Parquet, Excel and JSON Lines files. */
public final class FilesConnector implements LocalConnector {
  @Override
  public List<Table> inFolder(
      Path folder, String schema, Place named, EmbeddedEngine engine, Warnings warnings) {
    return FileListing.of(folder, named).entrySet().stream()
        .<Table>map(
            table -> new FileTable(schema, table.getKey(), table.getValue(), engine, warnings))
        .toList();
  }
}
