#include "reference/generators/generator.hpp"

// Generators that fill any shape, element by element.
namespace vclcheck {
namespace {

Parameter signs_parameter() {
  return Parameter::choice("signs", "u32 values are always positive",
                           {"mixed", "positive", "negative"});
}

Parameter extreme_parameter() {
  return Parameter::choice("extreme", "doubles the largest magnitude and puts it at one end",
                           {"anywhere", "first", "last"});
}

template <typename Draw>
Operand drawn(const Order& order, Draw draw) {
  std::vector<double> values(order.components());
  for (double& value : values) value = draw();
  const std::string extreme =
      order.parameters.has("extreme") ? order.parameters.text("extreme") : "anywhere";
  if (extreme != "anywhere" && !values.empty()) {
    const auto by_magnitude = [](double a, double b) { return std::abs(a) < std::abs(b); };
    const double largest = *std::max_element(values.begin(), values.end(), by_magnitude);
    (extreme == "first" ? values.front() : values.back()) = 2 * largest;
  }
  return order.dense(values);
}

template <typename Magnitude>
Operand drawn_with_signs(const Order& order, Magnitude magnitude) {
  const std::string& signs = order.parameters.text("signs");
  const bool positive = signs == "positive" || order.type == ScalarType::U32;
  const bool mixed = !positive && signs == "mixed";
  return drawn(order, [&] {
    const double value = magnitude();
    return mixed ? value * order.random.sign() : (positive ? value : -value);
  });
}

Operand uniform_values(const Order& order) {
  const double low = order.parameters.real("low");
  const double high = order.parameters.real("high");
  return drawn(order, [&] { return order.random.between(low, high); });
}

// Without zeros, a dropped element always changes a sum.
Operand integer_values(const Order& order) {
  const std::size_t largest = order.parameters.count("max");
  return drawn_with_signs(order,
                          [&] { return static_cast<double>(1 + order.random.below(largest)); });
}

Operand spread_values(const Order& order) {
  const double span = order.parameters.real("span");
  return drawn_with_signs(order, [&] {
    const double mantissa = order.random.between(1, 1.01);
    return mantissa * fractional_power(span, order.random.between(0, 1)) / std::sqrt(span);
  });
}

Operand special_values(const Order& order) {
  return visit_real(order.type, [&](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    const std::vector<double> magnitudes{
        0, Limits::infinity(), Limits::quiet_NaN(), 1, Limits::min(), Limits::max(), 0.5, 2, 3};
    // Two operands run through the values at different speeds, and so meet in every pair.
    const std::size_t period = order.first_operand == nullptr ? 1 : 2 * magnitudes.size();
    std::size_t index = 0;
    return drawn(order, [&] {
      const std::size_t at = index++ / period;
      return magnitudes[at / 2 % magnitudes.size()] * (at % 2 == 0 ? 1 : -1);
    });
  });
}

Operand random_bits(const Order& order) {
  Array values(order.type, order.extent);
  const bool wide = size_of(component_of(order.type)) == 8;
  const std::uint64_t sign = std::uint64_t{1} << (wide ? 63U : 31U);
  const std::uint64_t exponent = wide ? 0x7FF0000000000000U : 0x7F800000U;
  for (std::size_t i = 0; i < values.components(); ++i) {
    const std::uint64_t any = order.random.bits();
    // In turn: anything, a NaN with a payload, a denormal, anything, -0.
    const std::uint64_t word =
        std::array{any, any | exponent, any & ~exponent, any, sign}.at(i % 5);
    if (wide) {
      values.put(i, word);
    } else {
      values.put(i, static_cast<std::uint32_t>(word));
    }
  }
  return {std::move(values), std::nullopt};
}

Operand perturbed_copy(const Order& order) {
  const Array& first = *order.first_operand;
  const std::size_t given = first.extent.count();
  Array values = given == 0 ? Array(order.type, order.extent)
                            : gather(first, order.extent, [&](auto i, auto j) {
                                return (i * order.extent.cols + j) % given;
                              });
  const std::size_t size = values.components();
  const std::size_t changes = std::min(order.parameters.count("count"), size);
  const double by = order.parameters.real("by");
  for (std::size_t change = 0; change < changes; ++change) {
    // Evenly spread, starting with the last element and ending with the first.
    const std::size_t at = size - 1 - (changes == 1 ? 0 : change * (size - 1) / (changes - 1));
    visit_number(order.type, [&](auto zero) {
      using T = decltype(zero);
      const T old = values.get<T>(at);
      if constexpr (std::is_integral_v<T>) {
        values.put<T>(at, old ^ 1);
      } else {
        const auto moved = static_cast<T>(old * (1 + by));
        values.put<T>(
            at, moved != old ? moved : std::nextafter(old, std::numeric_limits<T>::infinity()));
      }
    });
  }
  return {std::move(values), std::nullopt};
}

/// The lines are the columns, or the rows if those are longer. Each gets one value in each of
/// `count` equal stretches, so that they reach from one end of a long sum to the other.
Operand few_powers_of_two(const Order& order) {
  const auto [rows, cols, is_matrix] = order.extent;
  const std::size_t length = std::max(rows, cols);
  const std::size_t count = std::min(order.parameters.count("count"), length);
  const std::size_t parts = components_in(order.type);
  std::vector<double> values(order.components());
  for (std::size_t line = 0; line < std::min(rows, cols); ++line) {
    for (std::size_t stretch = 0; stretch < count; ++stretch) {
      const std::size_t start = stretch * length / count;
      const std::size_t at = start + order.random.below((stretch + 1) * length / count - start);
      const std::size_t element = rows >= cols ? at * cols + line : line * cols + at;
      const double power = std::ldexp(1.0, -static_cast<int>(order.random.below(3)));
      const double value = power * order.random.sign();
      values[element * parts + stretch % parts] = value;
    }
  }
  return order.dense(values);
}

/// Evenly over the bit patterns, and so over the exponents, of the finite numbers.
Operand whole_range(const Order& order) {
  return visit_real(order.type, [&](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    const int lowest = Limits::min_exponent - Limits::digits;
    const std::string& part = order.parameters.text("part");
    const int first = part == "huge" ? Limits::digits : lowest;
    const int last = part == "denormal" ? Limits::min_exponent - 2 : Limits::max_exponent - 1;
    return drawn_with_signs(order, [&] {
      const double mantissa = order.random.between(1, 2 - Limits::epsilon());
      const auto step = static_cast<int>(order.random.below(last - first + 1));
      return std::ldexp(mantissa, first + step);
    });
  });
}

Operand constant_values(const Order& order) {
  return drawn(order, [value = order.parameters.real("value")] { return value; });
}

}  // namespace

std::vector<Generator> list_generators() {
  constexpr auto kList = Generator::Makes::List;
  return {
      {"uniform",
       "uniformly distributed, with full-width mantissas",
       kList,
       false,
       {Parameter::real("low", "lower end", -1, -1e308, 1e308),
        Parameter::real("high", "upper end", 1, -1e308, 1e308), extreme_parameter()},
       uniform_values},
      {"integers",
       "small non-zero integers, whose sums are exact in any order",
       kList,
       true,
       {Parameter::integer("max", "largest magnitude", 4, 1, 1e9), signs_parameter(),
        extreme_parameter()},
       integer_values},
      {"log_uniform",
       "magnitudes spread evenly over decades around 1",
       kList,
       false,
       {Parameter::real("span", "largest over smallest magnitude", 1e6, 1, 1e300),
        signs_parameter()},
       spread_values},
      {"powers_of_two",
       "zeros, with a few of 1, 1/2 and 1/4 of either sign in each column, or in each row if those "
       "are longer: sums of any length with such a factor have a short sum's limit",
       kList,
       false,
       {Parameter::integer("count", "how many are not zero", 4, 1, 1e9)},
       few_powers_of_two},
      {"whole_range",
       "every exponent of the type is equally likely",
       kList,
       false,
       {Parameter::choice("part", "huge numbers are those without a fraction",
                          {"all", "denormal", "huge"}),
        signs_parameter()},
       whole_range},
      {"constant",
       "one value throughout",
       kList,
       false,
       {Parameter::real("value", "the value", 1, -1e308, 1e308)},
       constant_values},
      {"special",
       "zeros, infinities, NaN and the ends of the range; two operands meet in every pair within "
       "324 elements",
       kList,
       false,
       {},
       special_values},
      {"bits", "random bits, with NaN payloads, denormals and -0", kList, true, {}, random_bits},
      {"perturbed",
       "the case's first operand with some elements changed, the last among them",
       kList,
       true,
       {Parameter::integer("count", "how many change", 1, 0, 1e9),
        Parameter::real("by", "relative change; at least one ulp, and 1 for integers", 0, -1e6,
                        1e6)},
       perturbed_copy}};
}

}  // namespace vclcheck
