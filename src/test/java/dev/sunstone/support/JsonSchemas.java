package dev.sunstone.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** Holds a document to a JSON Schema. */
public final class JsonSchemas {
  private JsonSchemas() {}

  /**
   * Where a system property says that a standard's schemas are, since they are not part of this
   * repository. Without it the test is skipped, or fails under {@code -DrequireSchemas}.
   */
  public static Path require(String property) {
    String place = System.getProperty(property);
    assertThat(place != null || !Boolean.getBoolean("requireSchemas"))
        .as("-D" + property + " is given")
        .isTrue();
    Assumptions.assumeTrue(place != null, "-D" + property + " is not given");
    return Path.of(place);
  }

  public static List<String> faults(String schema, String yaml) {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
        .getSchema(schema)
        .validate(yaml, InputFormat.YAML)
        .stream()
        .map(Object::toString)
        .toList();
  }
}
