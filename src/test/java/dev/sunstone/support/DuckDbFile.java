package dev.sunstone.support;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** The first bytes of a DuckDB file: a checksum, {@code DUCK}, and a version. */
public final class DuckDbFile {
  public static final long OF_1_0 = 64;

  /** A placeholder, on which DuckDB 1.x refuses the file. */
  public static final long SINCE_2_0 = 999;

  private DuckDbFile() {}

  public static long headerVersion(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      byte[] header = bytes.readNBytes(20);
      assertThat(new String(header, 8, 4, US_ASCII)).isEqualTo("DUCK");
      return ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getLong(12);
    }
  }
}
