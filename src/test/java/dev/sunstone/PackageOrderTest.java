package dev.sunstone;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each package may use only those before it, and some things stay in one place. */
class PackageOrderTest {
  private static final String API = "dev.sunstone";
  private static final List<String> ORDER =
      List.of(
          "problem",
          "sql",
          "frontend.text",
          "dbt",
          "product",
          "connector",
          "catalog",
          "connector.jdbc",
          "connector.postgres",
          "connector.spark",
          "connector.trino",
          "connector.duckdb",
          "connector.files",
          "source",
          "check",
          "prior",
          "review",
          "frontend.scalar",
          "frontend.passes",
          "frontend.dialect",
          "frontend",
          "eval.compare",
          "plan",
          "eval",
          "eval.worlds",
          "eval.rerun",
          "eval.split",
          "eval.repairs",
          "eval.damage",
          "analysis.placement",
          "analysis.proof",
          "analysis.assess",
          "analysis.explain",
          "analysis.rows",
          "analysis.figures",
          "analysis.fix",
          "analysis.blame",
          "analysis.lineage",
          "analysis.verify",
          "analysis.whatif",
          "analysis.change",
          "analysis",
          "app.report",
          "app.provenance",
          "app.draft",
          "app.stage",
          "app.monitor",
          "app.jdbc",
          "app.cli",
          "jdbc",
          "cli");
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.sunstone");

  @Test
  void everyClassIsInAListedPackage() {
    ArchRuleDefinition.classes()
        .should()
        .resideInAnyPackage(packages(ORDER))
        .orShould()
        .resideInAPackage(API)
        .check(CLASSES);
  }

  @Test
  void nothingUsesTheApi() {
    onlyUsedWithin(API);
  }

  @Test
  void dependenciesPointOneWay() {
    for (int i = 0; i < ORDER.size() - 1; i++) {
      ArchRuleDefinition.noClasses()
          .that()
          .resideInAPackage("dev.sunstone." + ORDER.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ORDER.subList(i + 1, ORDER.size())))
          .check(CLASSES);
    }
  }

  @Test
  void tokensAreReadOnlyInTheFrontEnd() {
    ArchRuleDefinition.noClasses()
        .that()
        .resideOutsideOfPackage("dev.sunstone.frontend..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("dev\\.sunstone\\.frontend\\.text\\.(Token|Tokens|Span)(\\$.*)?")
        .check(CLASSES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "postgres", "spark", "trino", "jdbc", "files"})
  void nothingOutsideAConnectorNamesIt(String connector) {
    onlyUsedWithin("dev.sunstone.connector." + connector);
  }

  @Test
  void aDatabasesOwnDriverIsUsedOnlyByItsConnector() {
    ArchRuleDefinition.noClasses()
        .that()
        .resideOutsideOfPackage("dev.sunstone.connector.*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.duckdb..", "org.postgresql..", "org.apache.spark..")
        .check(CLASSES);
  }

  private static void onlyUsedWithin(String name) {
    ArchRuleDefinition.noClasses()
        .that()
        .resideOutsideOfPackage(name)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(name)
        .check(CLASSES);
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "dev.sunstone." + name).toArray(String[]::new);
  }
}
