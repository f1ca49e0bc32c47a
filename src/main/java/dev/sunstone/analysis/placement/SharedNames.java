package dev.sunstone.analysis.placement;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sunstone.dbt.DataTest;
import dev.sunstone.product.Check;
import dev.sunstone.product.Output;
import java.util.List;
import org.apache.calcite.util.Util;

/**
 * Names the checks of ports and dbt's tests. A name that several subjects use gets each one's own.
 */
record SharedNames(SetMultimap<String, String> subjects) {
  static SharedNames of(List<Output> ports, List<DataTest> tests) {
    SetMultimap<String, String> subjects = HashMultimap.create();
    for (Output port : ports) {
      port.checks().forEach(check -> subjects.put(check.nameOn(port.name()), port.name()));
    }
    tests.forEach(test -> subjects.put(test.name(), Util.last(test.subject())));
    return new SharedNames(subjects);
  }

  Check on(String subject, Check check) {
    String name = check.nameOn(subject);
    return check.named(subjects.get(name).size() > 1 ? name + "." + subject : name);
  }
}
