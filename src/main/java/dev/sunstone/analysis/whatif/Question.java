package dev.sunstone.analysis.whatif;

import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.problem.Text;
import java.util.List;

/**
 * What to try. Each list that is empty stands for all that the ports read, or all that suits it.
 *
 * @param columns each written {@code table.column}
 * @param rate the chance that a world strikes a cell or a row
 */
public record Question(List<Text> columns, List<Text> tables, List<Mishap> mishaps, double rate) {}
