package dev.sunstone.analysis.blame;

import dev.sunstone.analysis.assess.Assessment;
import java.util.List;

/** The result of {@code blame}: an estimate, and its checks in falling order of gain. */
public record Ranking(Assessment estimate, List<Gain> gains) {}
