package dev.sunstone;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each package may use only those before it. */
class PackageOrderTest {
  private static final String API = "dev.sunstone";
  private static final List<String> ORDER =
      List.of(
          "problem", "sql", "syntax",
          "product",
          "engine",
          "source",
          "label",
          "parse",
          "count",
          "plan",
          "worlds",
          "split",
          "proof",
          "assess",
          "report",
          "provenance",
          "draft",
          "stage",
          "monitor",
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
    ArchRuleDefinition.noClasses()
        .that()
        .resideOutsideOfPackage(API)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(API)
        .check(CLASSES);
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

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "dev.sunstone." + name).toArray(String[]::new);
  }
}
