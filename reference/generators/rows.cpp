#include "reference/generators/generator.hpp"

// Values for operations that work along rows. A vector is one row.
namespace vclcheck {
namespace row_kinds {

enum class Kind { Alike, Constant, Zero, Dominant, Ladder, Masked, Rising, Spoiled };
constexpr auto names(Kind /*any*/) {
  return contract::choices("alike", "constant", "zero", "dominant", "ladder", "masked", "rising",
                           "spoiled");
}

/// The sum of four uniform values is close to normal, and has the same bits on every machine.
double bell_shaped(Random& random) {
  const std::uint64_t bits = random.bits();
  std::uint64_t sum = 0;
  for (unsigned shift = 0; shift < 64; shift += 16) sum += bits >> shift & 0xFFFFU;
  return (static_cast<double>(sum) + random.between(-0.5, 0.5) - 2 * 65535) *
         (std::sqrt(3.0) / 65536);
}

/// The last element, the first, or any: where a loop's end, its start or a block is lost.
std::size_t special_place(std::size_t row, std::size_t length, Random& random) {
  const std::size_t any = random.below(length);
  return std::array<std::size_t, 3>{length - 1, 0, any}.at(row % 3);
}

/// Leaves at least one value. Rows take turns with a masked start, a masked end and scattered
/// masks.
void mask(std::vector<double>& values, std::size_t row, Random& random) {
  const std::size_t kept = values.size() * (row % 3 == 0 ? 3 : 1) / 4;
  for (std::size_t j = 0; j < values.size(); ++j) {
    const bool is_scattered = random.below(2) == 0 && j != kept;
    if (std::array{j<kept, j> kept, is_scattered}.at(row % 3)) values[j] = -HUGE_VAL;
  }
}

void shape_row(std::vector<double>& values, Kind kind, std::size_t row, Random& random) {
  if (kind == Kind::Constant) std::fill(values.begin(), values.end(), values[0]);
  if (kind == Kind::Dominant) values[special_place(row, values.size(), random)] = 40;
  if (kind == Kind::Spoiled && row % 4 == 0)
    values[special_place(row, values.size(), random)] = std::numeric_limits<double>::quiet_NaN();
  if (kind == Kind::Masked) mask(values, row, random);
  for (std::size_t j = 0; kind == Kind::Rising && j < values.size(); ++j)
    values[j] += 30 * static_cast<double>(j) / static_cast<double>(values.size());
}

Operand normal_rows(const Order& order) {
  Kind kind{};
  contract::read_field(order.parameters, "rows", kind);
  const std::size_t rows = order.extent.is_matrix ? order.extent.rows : 1;
  std::vector<double> all;
  all.reserve(order.components());
  for (std::size_t row = 0; row < rows && order.components() > 0; ++row) {
    std::vector<double> values(order.components() / rows);
    for (double& value : values) value = bell_shaped(order.random);
    shape_row(values, kind, row, order.random);
    double factor = kind == Kind::Zero && row % 2 == 0 ? 0 : 1;
    if (kind == Kind::Ladder) factor = std::array{0x1p-10, 128.0, 1.0, -0x1p-5, -16.0}.at(row % 5);
    for (const double value : values)
      all.push_back(factor *
                    (order.parameters.real("mean") + order.parameters.real("deviation") * value));
  }
  return order.dense(all);
}

}  // namespace row_kinds

std::vector<Generator> row_generators() {
  return {
      {"normal",
       "nearly normally distributed, within 3.5 deviations of the mean",
       Generator::Makes::List,
       false,
       {Parameter::real("mean", "the mean", 0, -1e300, 1e300),
        Parameter::real("deviation", "the standard deviation", 1, 1e-300, 1e300),
        Parameter::choice<row_kinds::Kind>(
            "rows",
            "constant repeats one value in each row; zero clears every other row; dominant puts "
            "one value 40 deviations above the mean; ladder scales the rows by 0.001 to 128; "
            "masked makes some values -inf; rising adds up to 30 deviations along each row; "
            "spoiled puts a NaN into every fourth row")},
       row_kinds::normal_rows}};
}

}  // namespace vclcheck
