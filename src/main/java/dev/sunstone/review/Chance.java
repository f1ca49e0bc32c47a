package dev.sunstone.review;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Doubles;
import dev.sunstone.sql.Expr;
import java.util.Arrays;
import org.apache.commons.math3.distribution.BetaDistribution;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.random.RandomGenerator;
import org.apache.commons.math3.random.Well512a;

/** The random numbers of one world. They depend on the seed and on their purpose alone. */
final class Chance {
  private final RandomGenerator random;

  Chance(long seed, String purpose, int world) {
    this.random =
        new Well512a(
            Hashing.murmur3_128()
                .newHasher()
                .putLong(seed)
                .putUnencodedChars(purpose)
                .putInt(world)
                .hash()
                .asLong());
  }

  /** A number that sets one purpose's hashes apart. It costs less in each row than a text. */
  static Expr salt(long seed, String purpose) {
    return lit(new Chance(seed, purpose, 0).random.nextInt(Integer.MAX_VALUE)).asBigint();
  }

  double uniform() {
    return random.nextDouble();
  }

  double beta(double a, double b) {
    return a == 0 || b == 0 ? (a == 0 ? 0 : 1) : new BetaDistribution(random, a, b).sample();
  }

  double[] dirichlet(double[] weights) {
    double[] draws =
        Arrays.stream(weights)
            .map(weight -> new GammaDistribution(random, weight, 1).sample())
            .toArray();
    double sum = Arrays.stream(draws).sum();
    return Arrays.stream(draws).map(draw -> draw / sum).toArray();
  }

  /** A position, drawn by the logarithms of the weights. */
  int pick(double[] logWeights) {
    double left = uniform();
    double total = logSum(logWeights);
    for (int i = 0; i < logWeights.length - 1; i++) {
      left -= Math.exp(logWeights[i] - total);
      if (left < 0) {
        return i;
      }
    }
    return logWeights.length - 1;
  }

  static double logSum(double[] logs) {
    double most = Doubles.max(logs);
    return most + Math.log(Arrays.stream(logs).map(log -> Math.exp(log - most)).sum());
  }
}
