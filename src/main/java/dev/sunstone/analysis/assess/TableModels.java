package dev.sunstone.analysis.assess;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Labels;
import dev.sunstone.check.Prior;
import dev.sunstone.check.Review;
import dev.sunstone.prior.TablePrior;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import dev.sunstone.review.TableReview;
import java.util.Optional;

/** Each table's prior, and the review of one that has sheets. */
public record TableModels(Warnings warnings) implements Labels.Models {
  @Override
  public Prior prior(LabelledTable table, Optional<Input> input) {
    return new TablePrior(table, input);
  }

  @Override
  public Review review(LabelledTable table, Input input) {
    return new TableReview(table, input, warnings);
  }
}
