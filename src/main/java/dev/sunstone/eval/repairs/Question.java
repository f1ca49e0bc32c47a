package dev.sunstone.eval.repairs;

import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sunstone.check.Gap;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.calcite.util.Util;

/**
 * What the checks leave open. Each world takes one reading for all the rows, since errors have
 * common causes, and the worlds share the readings out.
 *
 * @param name the check's, or for a group the column's. It settles which world takes which reading.
 * @param columns those of the table in which the readings differ
 * @param readings each in a few words
 */
public record Question(
    Kind kind, String name, LabelledTable table, List<Integer> columns, List<String> readings) {
  /** The reading of orphans in which their parents are lost. */
  static final int LOST_PARENT = 1;

  /** What is open, and the field of the product file that would settle it. */
  public enum Kind {
    CELL("which cell is wrong", "flag"),
    TWINS("which twin stays", "keep"),
    ORPHANS("whether an orphan is a wrong cell or has lost its parent", "fault"),
    GROUP("whether the few unflagged cells speak for a group that is nearly all flagged", "given"),
    /** Each group picks for itself, so this has no readings that a world shares. */
    TIE("which of the values that tie for the lead is right", "shouldBe");

    private final String what;
    private final String field;

    Kind(String what, String field) {
      this.what = what;
      this.field = field;
    }

    public String what() {
      return what;
    }

    public String field() {
      return field;
    }
  }

  /** Of a {@code reference} with no `fault`, as its child or its parent has it. */
  static Question ofOrphans(Gap gap, LabelledTable table, List<Integer> columns) {
    return new Question(
        Kind.ORPHANS, gap.check().name(), table, columns, List.of("fault: child", "fault: parent"));
  }

  /** The reading that a repair takes. Repairs count from 1. */
  public int readingIn(int world, long seed) {
    return order(world, seed).get(0);
  }

  /** The worlds, of so many, that take a reading. */
  Expr isTaken(int reading, Expr world, long seed, int worlds) {
    return hasPlace(reading, 0, world, seed, worlds);
  }

  /** How far down a world's order a reading is, for rows to which its first does not apply. */
  Expr place(int reading, long seed, int worlds) {
    return Op.CASE.of(
        each(
            Util.range(readings.size()),
            place -> Op.WHEN.of(hasPlace(reading, place, WORLD, seed, worlds), lit(place))));
  }

  private Expr hasPlace(int reading, int place, Expr world, long seed, int worlds) {
    List<Integer> those =
        Util.range(1, worlds + 1).stream()
            .filter(own -> order(own, seed).get(place) == reading)
            .toList();
    return those.isEmpty() ? FALSE : world.in(each(those, own -> lit(own)));
  }

  /**
   * Each run of as many worlds as there are readings takes each once, in an order of its own. All
   * orphans go together, since two checks may miss the same parent.
   */
  private List<Integer> order(int world, long seed) {
    List<Integer> order = new ArrayList<>(Util.range(readings.size()));
    String run = seed + " " + (world - 1) / order.size() + " " + (kind == Kind.ORPHANS ? "" : name);
    Collections.shuffle(
        order, new Random(Hashing.farmHashFingerprint64().hashString(run, UTF_8).asLong()));
    Collections.rotate(order, world);
    return order;
  }
}
