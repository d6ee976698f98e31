#include "reference/formula/sums.hpp"

namespace vclcheck::formula {

std::vector<double> times(const std::vector<double>& a, const std::vector<double>& b,
                          std::size_t depth, fast::Terms terms) {
  const std::size_t rows = a.size() / depth;
  const std::size_t cols = b.size() / depth;
  std::vector<double> c(rows * cols);
  // The factors are only read.
  fast::multiply_into<double>({const_cast<double*>(a.data()), rows, depth, depth},
                              {const_cast<double*>(b.data()), depth, cols, cols},
                              {c.data(), rows, cols, cols}, terms);
  return c;
}

std::vector<Wide> times(const std::vector<Wide>& a, const std::vector<Wide>& b, std::size_t depth,
                        fast::Terms terms) {
  const Sums sums = product(as_doubles(a, depth), as_doubles(b, b.size() / depth));
  const WideMatrix& c = terms == fast::Terms::Absolute ? sums.magnitude : sums.value;
  return {c.data().begin(), c.data().end()};
}

}  // namespace vclcheck::formula
