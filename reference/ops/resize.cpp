#include <algorithm>

#include "protocol/ops/moves.hpp"
#include "reference/problem.hpp"

namespace vclcheck::ops::resize {

void prepare(Setup& setup, const contract::Resize& call) {
  const Array& x = setup.send(contract::kX);
  Array expected(x.type, Extent::vector(setup.parameters().count("to")));
  if (call.keep || expected.extent.rows == x.extent.rows) {
    std::copy_n(x.bytes.begin(), std::min(x.bytes.size(), expected.bytes.size()),
                expected.bytes.begin());
  }
  setup.plain_output(contract::kResult, expected.extent.rows, x.type);
  setup.check(same_bits(std::move(expected)));
}

const Registration kRegistration([] {
  return Operation{"resize",
                   "a copy of x at another length; new elements and the padding are zero",
                   "bits",
                   number_types(),
                   {Parameter::integer("to", "the new length", 1, 1, kMaxElements),
                    Parameter::flag("keep", "keep the contents", true)},
                   [](const Case& /*c*/) {
                     return Signature{{{"x", Shape::vector("n")}}, Shape::vector("to")};
                   },
                   prepare,
                   {}};
});

}  // namespace vclcheck::ops::resize
