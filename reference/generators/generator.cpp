#include "reference/generators/generator.hpp"

#include <fmt/format.h>

#include <atomic>
#include <boost/algorithm/string/predicate.hpp>

#include "reference/fast/parallel.hpp"
#include "reference/generators/magnitudes.hpp"

namespace vclcheck {
namespace {

using Makes = Generator::Makes;

std::string misfit(const Generator& generator, const Slot& slot, const Extent& extent,
                   ScalarType type) {
  const Makes makes = generator.makes;
  if (is_integer(type) && !generator.makes_integers) return "makes no integers";
  if (type == ScalarType::I8 && generator.name != "integers") return "makes no i8; use integers";
  if (slot.needs == Needs::Symmetric && makes != Makes::Symmetric && makes != Makes::Anything)
    return "makes no symmetric matrices";
  if (makes != Makes::Sparse && makes != Makes::SparseSquare && !extent.within(kMaxElements)) {
    return fmt::format("is dense, and the limit is {} elements", kMaxElements);
  }
  if (generator.fills_any_shape()) return "";
  if (!extent.is_matrix) return "makes matrices, not vectors";
  if (is_complex(type) && (makes == Makes::Sparse || makes == Makes::SparseSquare))
    return "makes no complex values";
  const bool any_shape = makes == Makes::Matrix || makes == Makes::Sparse;
  if (!any_shape && extent.rows != extent.cols)
    return "makes square matrices, not " + extent.text();
  return "";
}

void multiply_by(Array& values, double factor) {
  if (factor == 1) return;
  if (is_short(values.type)) {
    for (std::size_t i = 0; i < values.components(); ++i)
      values.set(i, static_cast<double>(values[i]) * factor);
    return;
  }
  visit_real(values.type, [&](auto zero) {
    using T = decltype(zero);
    for (std::size_t i = 0; i < values.components(); ++i) {
      values.put(i, static_cast<T>(values.get<T>(i) * factor));
    }
  });
}

/// Generators know the types that C++ has, and most of them only real matrices.
Operand made(const Generator& generator, const Order& order) {
  Order real = order;
  if (is_short(order.type)) {
    const Array first =
        order.first_operand != nullptr ? in_type(*order.first_operand, ScalarType::F32) : Array();
    real.type = ScalarType::F32;
    if (order.first_operand != nullptr) real.first_operand = &first;
    const Array values = densified(generator.make(real));
    return {in_type(values, order.type), std::nullopt, !all_zero(values)};
  }
  if (order.first_operand != nullptr && generator.name == "perturbed" &&
      order.first_operand->type != order.type && !is_complex(order.type)) {
    const Array first =
        rounded(widened(*order.first_operand), order.type, order.first_operand->extent);
    real.first_operand = &first;
    return made(generator, real);
  }
  if (!is_complex(order.type) || generator.fills_any_shape()) return generator.make(order);
  real.type = ScalarType::F64;
  return {with_phases(generator.make(real).values, order.type, generator.makes == Makes::Symmetric,
                      order.random),
          std::nullopt};
}

/// The matrices take their values from one sequence. Where each takes as many as the first, which
/// moved the state by `stride`, all cores can start in the middle of it.
Array batch_after(const Array& first, std::size_t batch, const Generator& generator,
                  const Order& order, std::uint64_t stride) {
  Array all(first.type, Extent::matrix(first.extent.rows * batch, first.extent.cols));
  std::copy(first.bytes.begin(), first.bytes.end(), all.bytes.begin());
  std::atomic<bool> is_even{true};
  const auto make = [&](std::size_t begin, std::size_t end) {
    Random random(order.random.state() + begin * stride);
    const Order own{order.extent, order.type,          order.parameters,
                    random,       order.first_operand, order.is_symmetric};
    for (std::size_t b = begin + 1; b <= end; ++b) {
      Operand next = made(generator, own);
      if (next.pattern) next.values = densified(next);
      // Every matrix of a batch differs, also where the generator draws nothing.
      if (stride == 0)
        multiply_by(next.values, 1 + static_cast<double>(b) / static_cast<double>(batch));
      std::copy_n(next.values.bytes.data(), first.bytes.size(),
                  all.bytes.data() + b * first.bytes.size());
    }
    if (random.state() != order.random.state() + end * stride) is_even = false;
  };
  fast::parallel_ranges(batch - 1, 256, make);
  if (!is_even) make(0, batch - 1);
  return all;
}

void check_scaling(const Parameters& p, ScalarType type, bool is_first, const std::string& prefix) {
  if (is_integer(type) && (p.real("scale") != 1 || p.text("near") != "one")) {
    throw CaseError(prefix + "scale", "integers are not scaled");
  }
  if (is_first && boost::ends_with(p.text("near"), "first"))
    throw CaseError(prefix + "near", "needs an operand before it");
  if ((type == ScalarType::F16 || is_fp8(type)) && p.text("near") != "one")
    throw CaseError(prefix + "near",
                    fmt::format("the range of {} is too narrow; use scale", name_of(type)));
}

}  // namespace

Array with_phases(const Array& real, ScalarType type, bool hermitian, Random& random) {
  const auto phases = [&](std::size_t count) {
    std::vector<std::pair<double, double>> all(count);
    for (auto& [re, im] : all) {
      const double t = random.between(-2, 2);  // The tangent of half the angle.
      re = (1 - t * t) / (1 + t * t);
      im = 2 * t / (1 + t * t);
    }
    return all;
  };
  const auto [rows, cols, is_matrix] = real.extent;
  const auto left = phases(rows);
  const auto right = hermitian ? left : phases(cols);
  Array result(type, real.extent);
  for (std::size_t e = 0; e < rows * cols; ++e) {
    const auto [a, b] = left[e / cols];
    const auto [c, d] = right[e % cols];
    result.set(2 * e, real.get<double>(e) * (a * c + b * d));
    result.set(2 * e + 1, real.get<double>(e) * (b * c - a * d));
  }
  return result;
}

const std::map<std::string, Generator>& generators() {
  static const auto by_name = [] {
    std::map<std::string, Generator> all;
    for (const auto& group : {list_generators(), row_generators(), matrix_generators(),
                              named_generators(), sparse_generators(), composed_generators()}) {
      for (const Generator& generator : group) all.emplace(generator.name, generator);
    }
    return all;
  }();
  return by_name;
}

const std::vector<Parameter>& scaling_parameters() {
  static const std::vector<Parameter> parameters{
      Parameter::real("scale", "multiplies every value", 1, -1e308, 1e308),
      Parameter::choice("near",
                        "scales by a power of two: to one of the type's thresholds, or to the size "
                        "of the first operand or its inverse",
                        magnitude_names())};
  return parameters;
}

void resolve_generator(Generated& source, const Slot& slot, const Case& c, bool is_first) {
  const std::string prefix = slot.name + ".";
  const auto found = generators().find(source.generator);
  if (found == generators().end()) {
    std::vector<std::string> names;
    for (const auto& entry : generators()) names.push_back(entry.first);
    throw CaseError(prefix + "gen", fmt::format("unknown generator '{}'{}", source.generator,
                                                suggestion(source.generator, names)));
  }
  const Generator& generator = found->second;
  const Extent extent = slot.shape.extent_of_one(c.parameters);
  const ScalarType type = slot.type.value_or(c.type);
  std::string problem = misfit(generator, slot, extent, type);
  if (generator.name == "perturbed" && is_first) problem = "needs an operand before it";
  if (!problem.empty()) throw CaseError(prefix + "gen", generator.name + " " + problem);

  std::vector<Parameter> declared = generator.parameters;
  declared.insert(declared.end(), scaling_parameters().begin(), scaling_parameters().end());
  const Parameters& p = source.parameters = complete(source.parameters, declared, prefix, {"gen"});
  check_scaling(p, type, is_first, prefix);
  if (type == ScalarType::I8 && p.count("max") > INT8_MAX)
    throw CaseError(prefix + "max", "does not fit i8");
  if (p.has("per_row") && p.count("per_row") * extent.rows > kMaxElements / 4) {
    throw CaseError(prefix + "per_row", fmt::format("the limit is {} entries", kMaxElements / 4));
  }
  if (p.has("low") && p.real("low") > p.real("high"))
    throw CaseError(prefix + "low", "is above high");
  for (const char* name : {"scale", "low", "high", "value", "mean"}) {
    if (p.has(name) &&
        abs(p.real(name) * (name[0] == 's' ? 1 : p.real("scale"))) > format_of(type).highest) {
      throw CaseError(prefix + name, fmt::format("does not fit {}", name_of(type)));
    }
  }
}

Operand generate(const Generated& source, const Slot& slot, const Case& c, std::uint64_t seed,
                 const Array* first_operand) {
  const Generator& generator = generators().at(source.generator);
  const Extent extent = slot.shape.extent_of_one(c.parameters);
  const ScalarType type = slot.type.value_or(c.type);
  const std::uint64_t start =
      Hash().add(seed).add(slot.name).add(generator.name).add(extent.rows).add(extent.cols).value();
  Random random(start);
  const Order order{extent, type,          source.parameters,
                    random, first_operand, slot.needs == Needs::Symmetric};

  Operand operand = made(generator, order);
  if (const std::size_t batch = matrices_in(slot.shape.leading_sizes(c.parameters)); batch > 1) {
    operand = {batch_after(densified(operand), batch, generator, order, random.state() - start),
               std::nullopt, operand.vanished};
  }
  const bool has_values = operand.vanished || !all_zero(operand.values);
  multiply_by(operand.values, scale_factor(source.parameters, type, first_operand));
  if (slot.sparse != operand.pattern.has_value())
    operand = slot.sparse ? sparsified(operand.values) : Operand{densified(operand), std::nullopt};
  operand.vanished = has_values && source.parameters.real("scale") != 0 && all_zero(operand.values);
  return operand;
}

}  // namespace vclcheck
