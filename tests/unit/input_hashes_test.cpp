#include <iostream>

#include "tests/unit/support.hpp"

namespace vclcheck::input_hashes_test {

// scripts/ports.sh compares what two machines print. A run hashes only what its library takes.
TEST(Generators, DISABLED_PrintTheHashesOfTheShippedInputs) {
  CaseSelection shipped;
  shipped.paths = {VCLCHECK_CASES};
  shipped.excluded_labels = {"large"};
  for (const NamedCase& named : select_cases(shipped).cases) {
    for (const auto& [name, operand] : make_inputs(named.content, 1)) {
      Hash hash;
      hash.add(operand.values.bytes);
      if (operand.pattern) hash.add(operand.pattern->starts).add(operand.pattern->columns);
      const auto* source = std::get_if<Generated>(&named.content.sources.at(name));
      std::cout << "input " << named.id << ' ' << name << ' '
                << (source != nullptr ? source->generator : "literal") << ' ' << hash.value()
                << '\n';
    }
  }
}

}  // namespace vclcheck::input_hashes_test
