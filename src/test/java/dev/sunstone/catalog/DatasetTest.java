package dev.sunstone.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a dataset's URI takes from a JDBC URL. */
class DatasetTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:postgresql://DB.example/shop?user=u&password=se@cret//x      | postgres://db.example:5432
          jdbc:postgresql://[::1]:6000,other/shop                           | postgres://[::1]:6000
          jdbc:postgresql:shop?password=//secret                            | postgres://localhost:5432
          jdbc:mariadb://u:se?c@ret@db:3307/shop                            | mysql://db:3307
          jdbc:mariadb:replication://db/shop                                | mysql://db:3306
          jdbc:sc://db/;token=secret                                        | spark://db:15002
          jdbc:sqlserver://db:1433;user=u;password=se@cret                  | sqlserver://db:1433
          jdbc:oracle:thin:u/secret@//db:1521/shop                          | oracle://db:1521
          jdbc:oracle:thin:u/secret@db:1521:shop                            | oracle://db:1521
          jdbc:sqlite:/no such/shop.db?key=secret                           | sqlite:///no%20such/shop.db
          """)
  void onlyTheDriverAndThePlace(String url, String place) {
    assertThat(Dataset.inDatabase(url, List.of("s/1", "t"), false).uri())
        .isEqualTo(place + "/s%2F1/t");
  }
}
