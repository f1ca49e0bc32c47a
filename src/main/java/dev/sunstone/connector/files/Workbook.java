package dev.sunstone.connector.files;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.apache.poi.openxml4j.exceptions.OpenXML4JException;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.util.ZipFileZipEntrySource;
import org.apache.poi.util.ReplacingInputStream;
import org.apache.poi.xssf.eventusermodel.ReadOnlySharedStringsTable;
import org.apache.poi.xssf.eventusermodel.XSSFReader;
import org.apache.poi.xssf.model.StylesTable;
import org.apache.poi.xssf.usermodel.XSSFRelation;
import org.apache.xmlbeans.XmlException;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.CTSheet;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.CTWorkbook;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.STSheetState;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.WorkbookDocument;
import org.xml.sax.SAXException;

/** An open Excel file. POI reads all but the sheets, which are too large to hold. */
final class Workbook implements Closeable {
  private static final long MOST_UNPACKED = 1_000_000_000;

  /** Every part but a sheet is held in memory, the shared texts above all. */
  private static final long MOST_HELD = 100_000_000;

  private final Path file;
  private final OPCPackage parts;
  private final XSSFReader reader;
  private final CTWorkbook contents;
  private final CellTexts texts;

  private Workbook(Path file, OPCPackage parts, char decimalMark)
      throws IOException, OpenXML4JException, SAXException, XmlException {
    this.file = file;
    this.parts = parts;
    this.reader = new XSSFReader(parts, true);
    this.contents =
        WorkbookDocument.Factory.parse(transitional(reader.getWorkbookData())).getWorkbook();
    Optional<InputStream> styled = part(XSSFRelation.STYLES);
    StylesTable styles = styled.isPresent() ? new StylesTable(styled.get()) : new StylesTable();
    ReadOnlySharedStringsTable shared =
        new ReadOnlySharedStringsTable(
            part(XSSFRelation.SHARED_STRINGS).orElseGet(InputStream::nullInputStream), false);
    boolean countsFrom1904 = contents.isSetWorkbookPr() && contents.getWorkbookPr().getDate1904();
    this.texts = new CellTexts(shared, styles, countsFrom1904, decimalMark);
  }

  static Workbook open(Path file, char decimalMark) {
    ZipFile zip = null;
    try {
      // Given the file itself, POI would refuse a sheet for no more than packing well.
      zip = ZipFile.builder().setPath(file).get();
      refuseIfTooLarge(file, zip);
      return new Workbook(file, OPCPackage.open(new ZipFileZipEntrySource(zip)), decimalMark);
    } catch (IOException | OpenXML4JException | SAXException | XmlException | RuntimeException e) {
      IOUtils.closeQuietly(zip);
      throw e instanceof Problem known ? known : unreadable(file, e);
    }
  }

  List<String> sheets() {
    return Sql.map(contents.getSheets().getSheetList(), CTSheet::getName);
  }

  boolean shows(String sheet) {
    return STSheetState.VISIBLE.equals(sheet(sheet).getState());
  }

  /** A program that cannot calculate asks the spreadsheet to, which then clears the request. */
  boolean awaitsCalculation() {
    return contents.isSetCalcPr() && contents.getCalcPr().getFullCalcOnLoad();
  }

  CellTexts texts() {
    return texts;
  }

  SheetXml rows(String sheet) {
    try {
      return new SheetXml(file, reader.getSheet(sheet(sheet).getId()));
    } catch (IOException | OpenXML4JException | XMLStreamException | IllegalArgumentException e) {
      throw unreadable(file, e);
    }
  }

  @Override
  public void close() {
    parts.revert();
  }

  static Problem unreadable(Path file, Exception cause) {
    return Problem.input(
        new Place(file.toString(), 0),
        "this cannot be read as a workbook ("
            + cause.getMessage()
            + "). Save it as .xlsx, with no password.");
  }

  private CTSheet sheet(String name) {
    return contents.getSheets().getSheetArray(sheets().indexOf(name));
  }

  private Optional<InputStream> part(XSSFRelation kind) throws IOException {
    var found = parts.getPartsByContentType(kind.getContentType());
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(transitional(found.get(0).getInputStream()));
  }

  /** Excel's "Strict Open XML" has the same elements under other namespaces, which POI lacks. */
  private static InputStream transitional(InputStream xml) {
    return new ReplacingInputStream(
        new ReplacingInputStream(
            new BufferedInputStream(xml),
            "\"http://purl.oclc.org/ooxml/spreadsheetml/main\"",
            "\"http://schemas.openxmlformats.org/spreadsheetml/2006/main\""),
        "\"http://purl.oclc.org/ooxml/officeDocument/relationships\"",
        "\"http://schemas.openxmlformats.org/officeDocument/2006/relationships\"");
  }

  /** A small file can unpack to any size, and can lie about it. */
  private static void refuseIfTooLarge(Path file, ZipFile zip) throws IOException {
    long left = MOST_UNPACKED;
    for (ZipArchiveEntry part : Collections.list(zip.getEntries())) {
      long most =
          part.getName().matches(".*/(worksheets|media)/[^/]*") ? left : Math.min(left, MOST_HELD);
      try (InputStream bytes = zip.getInputStream(part)) {
        long size = part.getSize() > most ? part.getSize() : IOUtils.skip(bytes, most + 1);
        if (size > most) {
          throw Problem.input(
              new Place(file.toString(), 0),
              "this workbook unpacks to over %d MB, or has over %d MB of texts. Save its sheet as CSV."
                  .formatted(MOST_UNPACKED / 1_000_000, MOST_HELD / 1_000_000));
        }
        left -= size;
      }
    }
  }
}
