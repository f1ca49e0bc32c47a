package dev.sunstone.eval.split;

import dev.sunstone.check.TableCheck;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a row of a port may be, and its chance.
 *
 * @param kind {@code found}, {@code missed} or {@code extra}
 * @param cells as text: the observed ones, or those of a missed row that are known
 * @param track the cells that are wrong, or in a missed row unknown
 * @param expected for each column, the mean of its true value if that is a number
 */
public record PossibleRow(
    String kind,
    List<@Nullable String> cells,
    Set<Integer> track,
    List<@Nullable Double> expected,
    double coef,
    Set<TableCheck> causes) {}
