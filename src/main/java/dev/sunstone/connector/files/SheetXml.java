package dev.sunstone.connector.files;

import com.google.common.base.Preconditions;
import com.google.common.collect.AbstractIterator;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.lang3.StringUtils;
import org.apache.poi.ss.SpreadsheetVersion;
import org.apache.poi.ss.util.CellAddress;
import org.apache.poi.ss.util.CellRangeAddress;
import org.apache.poi.util.XMLHelper;
import org.jspecify.annotations.Nullable;

/**
 * Streams the rows of a sheet. POI's own handler gives formatted texts, and so hides what a cell
 * holds.
 */
final class SheetXml extends AbstractIterator<List<SheetXml.Cell>> {
  /**
   * A cell as it is saved.
   *
   * @param type the code of ECMA-376's ST_CellType, such as n for a number
   * @param value null if none is saved
   */
  record Cell(
      CellAddress address,
      String type,
      int style,
      @Nullable String formula,
      @Nullable String value) {
    boolean isFormula() {
      return formula != null;
    }

    boolean isNumber() {
      return type.equals("n") && StringUtils.isNotBlank(value);
    }
  }

  private final Path file;
  private final XMLStreamReader xml;
  private final List<CellRangeAddress> merged = new ArrayList<>();
  private int row = -1;

  SheetXml(Path file, InputStream bytes) throws XMLStreamException {
    this.file = file;
    this.xml = XMLHelper.newXMLInputFactory().createXMLStreamReader(bytes);
  }

  /** The merged ranges, which a sheet lists after its last row. */
  List<CellRangeAddress> merged() {
    return merged;
  }

  @Override
  protected @Nullable List<Cell> computeNext() {
    try {
      while (xml.hasNext()) {
        if (xml.next() != XMLStreamConstants.START_ELEMENT) {
          continue;
        }
        if (is("mergeCell")) {
          merged.add(CellRangeAddress.valueOf(attribute("ref", "A1")));
        } else if (is("row") && StringUtils.endsWith(xml.getNamespaceURI(), "/main")) {
          return cells();
        }
      }
      return endOfData();
    } catch (XMLStreamException | IllegalArgumentException e) {
      throw Workbook.unreadable(file, e);
    }
  }

  /** A row or a cell that does not say where it is follows the one before. */
  private List<Cell> cells() throws XMLStreamException {
    row = Integer.parseInt(attribute("r", Integer.toString(row + 2))) - 1;
    List<Cell> cells = new ArrayList<>();
    int column = -1;
    while (isInside("row")) {
      if (xml.isStartElement() && is("c")) {
        String address = attribute("r", "");
        column = address.isEmpty() ? column + 1 : new CellAddress(address).getColumn();
        SpreadsheetVersion widest = SpreadsheetVersion.EXCEL2007;
        Preconditions.checkArgument(
            column >= 0 && column < widest.getMaxColumns(), "no column %s", address);
        cells.add(cell(new CellAddress(row, column)));
      }
    }
    return cells;
  }

  private Cell cell(CellAddress address) throws XMLStreamException {
    String type = attribute("t", "n");
    int style = Integer.parseInt(attribute("s", "0"));
    String formula = null;
    StringBuilder value = null;
    while (isInside("c")) {
      if (!xml.isStartElement()) {
        continue;
      }
      if (is("v") || is("t")) {
        value = (value == null ? new StringBuilder() : value).append(xml.getElementText());
      } else if (is("rPh")) {
        while (isInside("rPh")) {
          // A phonetic guide stands above the text, and is no part of it.
        }
      } else if (is("f")) {
        formula = xml.getElementText();
      }
    }
    return new Cell(address, type, style, formula, value == null ? null : value.toString());
  }

  /** Moves on, and says whether that was not yet the element's end. */
  private boolean isInside(String element) throws XMLStreamException {
    return xml.next() != XMLStreamConstants.END_ELEMENT || !is(element);
  }

  private boolean is(String element) {
    return xml.getLocalName().equals(element);
  }

  private String attribute(String name, String otherwise) {
    return Objects.requireNonNullElse(xml.getAttributeValue(null, name), otherwise);
  }
}
