package dev.sunstone.app.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Folder;
import dev.sunstone.support.InZone;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.TimeZone;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A client gets each time as it is, whatever its own zone. */
class TimesTest {
  private static final Instant MOMENT = Instant.parse("2026-02-01T04:30:00.123456Z");
  private static final String SELECT =
      """
      SELECT TIMESTAMPTZ '2026-01-31 23:30:00.123456-05' AS moment, TIMESTAMP '2026-01-31 10:00:00.000001' AS fine,
        TIME '10:00:00.000001' AS clock, TIMESTAMP '2026-01-31 10:00:00.05' AS coarse, CAST(NULL AS TIMESTAMPTZ) AS never
      """;

  @RegisterExtension final InZone zone = new InZone("America/New_York");
  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void inProcessATimeKeepsItsMomentAndItsDigits(boolean inPostgres) throws SQLException {
    Path product =
        inPostgres
            ? new Folder(path)
                .product(Server.POSTGRES.create("CREATE TABLE t (id int)").readerUrl(), "")
            : product();
    try (Door.Open open = Door.DIRECT.open(product)) {
      ResultSet row = open.connection().createStatement().executeQuery(SELECT);
      row.next();
      Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));

      assertThat(row.getTimestamp("moment").toInstant()).isEqualTo(MOMENT);
      assertThat(row.getTimestamp("moment", tokyo).toInstant()).isEqualTo(MOMENT);
      assertThat(row.getObject("moment", Timestamp.class).toInstant()).isEqualTo(MOMENT);
      assertThat(row.getObject("moment", Instant.class)).isEqualTo(MOMENT);
      assertThat(row.getObject("moment")).isEqualTo(MOMENT.atOffset(ZoneOffset.UTC));
      assertThat(row.getDate("moment")).hasToString("2026-01-31");
      assertThat(row.getString("moment")).isEqualTo("2026-02-01 04:30:00.123456+00:00");
      assertThat(row.getMetaData().getColumnType(1)).isEqualTo(Types.TIMESTAMP_WITH_TIMEZONE);
      assertThat(row.getObject("fine")).isEqualTo(Timestamp.valueOf("2026-01-31 10:00:00.000001"));
      assertThat(row.getTimestamp("fine", tokyo).toInstant())
          .isEqualTo("2026-01-31T01:00:00.000001Z");
      assertThat(row.getObject("clock", LocalTime.class)).isEqualTo("10:00:00.000001");
      assertThat(row.getTime("clock")).hasToString("10:00:00");
      assertThat(row.getTimestamp("never")).isNull();
      assertThat(row.wasNull()).isTrue();
    }
  }

  @Test
  void inProcessAParameterKeepsThemToo() throws SQLException {
    try (Door.Open open = Door.DIRECT.open(product());
        PreparedStatement select =
            open.connection()
                .prepareStatement("SELECT ? AS fine, CAST(? AS TIMESTAMPTZ) AS moment")) {
      select.setTimestamp(1, Timestamp.valueOf("2026-01-31 10:00:00.000001"));
      select.setObject(2, MOMENT.atOffset(ZoneOffset.ofHours(9)));
      ResultSet row = select.executeQuery();
      row.next();

      assertThat(row.getObject("fine", LocalDateTime.class))
          .isEqualTo("2026-01-31T10:00:00.000001");
      assertThat(row.getTimestamp("moment").toInstant()).isEqualTo(MOMENT);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"JSON", "PROTOBUF"})
  void whatTheWireWouldFalsifyComesAsText(Door door) throws SQLException {
    try (Door.Open open = door.open(product())) {
      ResultSet row =
          open.connection()
              .createStatement()
              .executeQuery(
                  SELECT
                      + ", CAST(TIMESTAMPTZ '2026-01-31 10:00:00.0501Z' AS TIMESTAMP(3)) AS cut");
      row.next();

      assertThat(row.getObject("moment")).isEqualTo("2026-02-01 04:30:00.123456+00:00");
      assertThat(row.getObject("fine")).isEqualTo("2026-01-31 10:00:00.000001");
      assertThat(row.getObject("clock")).isEqualTo("10:00:00.000001");
      // Avatica's client keeps the zone that the JVM had when it was loaded, and this test sets
      // one.
      assertThat(row.getTimestamp("coarse", Calendar.getInstance(DateTimeUtils.DEFAULT_ZONE)))
          .isEqualTo(Timestamp.valueOf("2026-01-31 10:00:00.05"));
      assertThat(row.getObject("coarse")).isInstanceOf(Timestamp.class);
      assertThat(row.getObject("cut")).isEqualTo(row.getObject("coarse"));
      assertThat(row.getObject("never")).isNull();
      assertThat(
              Door.lines(
                  open.connection()
                      .createStatement()
                      .executeQuery(
                          "SELECT TIME '10:00:00' + to_microseconds(id) AS at FROM t ORDER BY 1"
                              + " DESC"),
                  "at"))
          .containsExactly("10:00:00.000002", "10:00:00.000001");
    }
  }

  private Path product() {
    return new Folder(path).table("t", "id", "1", "2").product("");
  }
}
