package dev.sunstone.product;

import dev.sunstone.problem.Text;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An output port.
 *
 * @param key the declared key, or null when it is to be inferred
 */
public record Output(
    String name,
    Text sql,
    @Nullable List<Text> key,
    double weight,
    Map<Text, Tolerance> tolerances) {}
