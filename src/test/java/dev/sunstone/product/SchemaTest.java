package dev.sunstone.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sunstone.support.Cli;
import dev.sunstone.support.JsonSchemas;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JSON Schema for editors says what the reader does. */
class SchemaTest {
  private final Cli schema = Cli.run("schema");

  @Test
  void itHasTheReadersFields() {
    assertThat(fields("")).containsExactlyInAnyOrderElementsOf(ProductReader.FIELDS);
    assertThat(fields("/definitions/input"))
        .containsExactlyInAnyOrderElementsOf(ProductReader.INPUT_FIELDS);
    assertThat(fields("/definitions/input/properties/csv"))
        .containsExactlyInAnyOrderElementsOf(CsvOptions.FIELDS);
    assertThat(fields("/definitions/output"))
        .containsExactlyInAnyOrderElementsOf(OutputReader.FIELDS);
    assertThat(fields("/definitions/property"))
        .containsExactlyInAnyOrderElementsOf(Property.FIELDS);
    assertThat(fields("/definitions/monitor"))
        .containsExactlyInAnyOrderElementsOf(ServiceLevels.FIELDS);
    assertThat(fields("/definitions/levels"))
        .containsExactlyInAnyOrderElementsOf(ServiceLevels.TABLE_FIELDS);
    assertThat(fields("/definitions/stage")).containsExactlyInAnyOrderElementsOf(Staging.FIELDS);
    assertThat(fields("/definitions/changes"))
        .containsExactlyInAnyOrderElementsOf(Staging.TABLE_FIELDS);
    CheckReader.OWN_FIELDS
        .values()
        .forEach(own -> assertThat(fields("/definitions/check")).containsAll(own));
  }

  @ParameterizedTest
  @ValueSource(strings = {"models", "src/test/resources/conformance"})
  void itTakesEveryProductHere(String folder) {
    assertThat(ProductFiles.in(Path.of(folder)))
        .allSatisfy(
            file -> assertThat(JsonSchemas.faults(schema.out(), Files.readString(file))).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sorce: data",
        "inputs: {t: {checks: [{type: fullness}]}}",
        "inputs: {t: {checks: [{type: fullness, column: a, min: 0}]}}",
        "outputs: {p: {sql: SELECT 1, failUnder: 95}}"
      })
  void itRefusesASlip(String yaml) {
    assertThat(JsonSchemas.faults(schema.out(), yaml)).isNotEmpty();
  }

  private List<String> fields(String pointer) {
    return Lists.newArrayList(schema.tree().at(pointer + "/properties").fieldNames());
  }
}
