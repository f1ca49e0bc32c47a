package dev.sunstone.app.cli;

import com.google.common.io.CharSource;
import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.app.report.JunitReport;
import dev.sunstone.app.report.MarkdownReport;
import dev.sunstone.app.report.TextReport;
import dev.sunstone.product.ProductFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "mesh", description = "Which of the products in a folder is the weakest?")
@Formats({Format.TEXT, Format.JSON, Format.MARKDOWN, Format.JUNIT})
final class MeshCommand extends ReportCommand {
  @Parameters(
      paramLabel = "FOLDER",
      description = "The folder that holds the product files, at any depth.")
  private Path folder = Path.of("");

  @Mixin private MethodOptions method = new MethodOptions();

  @Override
  Answer run(Assessor assessor, Format format) {
    List<MeshEntry> entries = assessor.mesh(ProductFiles.in(folder), method.settings());
    return new Answer(
        entries.stream().flatMap(entry -> Stream.ofNullable(entry.estimate())).toList(),
        entries.stream().flatMap(entry -> Stream.ofNullable(entry.error())).toList(),
        warnings -> CharSource.wrap(render(entries)));
  }

  private String render(List<MeshEntry> entries) {
    return switch (format()) {
      case JSON -> JsonReport.render(entries);
      case JUNIT -> JunitReport.render(entries, gates());
      case MARKDOWN -> MarkdownReport.render(entries);
      default -> TextReport.render(entries);
    };
  }
}
