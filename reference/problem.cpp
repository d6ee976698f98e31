#include "reference/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "reference/cases/operand_types.hpp"
#include "reference/generators/random.hpp"
#include "reference/packing.hpp"

namespace vclcheck {
namespace {

/// Returns whether there are denormal values. `Word` holds the bits of one.
template <typename Word>
bool treat_denormals(Array& values, Denormals denormals) {
  constexpr Word kSign = Word{1} << (8 * sizeof(Word) - 1);
  const auto smallest_normal = static_cast<Word>(1U << (traits_of(values.type).digits - 1));
  bool found = false;
  for (std::size_t i = 0; i < values.components(); ++i) {
    const auto bits = values.get<Word>(i);
    const auto magnitude = static_cast<Word>(bits & (kSign - 1));
    if (magnitude == 0 || magnitude >= smallest_normal) continue;
    found = true;
    if (denormals == Denormals::Flushed) values.put(i, static_cast<Word>(bits & kSign));
  }
  return found;
}

Array index_array(const std::vector<std::uint32_t>& indices) {
  return array_of(ScalarType::U32, Extent::vector(indices.size()), indices);
}

bool holds_nan(const Check& check) {
  if (const auto* bits = std::get_if<Bits>(&check.rule)) {
    const Array& expected = *bits->expected;
    for (std::size_t i = 0; i < expected.components(); ++i) {
      if (isnan(expected[i])) return true;
    }
  }
  return std::any_of(check.reference.data().begin(), check.reference.data().end(),
                     [](const Wide& v) { return isnan(v); });
}

/// The hash is a chain that one core must follow, so a long one runs beside the reference.
std::future<std::uint64_t> hash_of(const Inputs& inputs) {
  const bool is_long = std::any_of(inputs.begin(), inputs.end(), [](const auto& input) {
    return input.second.values.bytes.size() >= 1U << 22U;
  });
  return std::async(is_long ? std::launch::async : std::launch::deferred, [&inputs] {
    Hash hash;
    for (const auto& [name, operand] : inputs) {
      hash.add(operand.values.bytes);
      if (operand.pattern) hash.add(operand.pattern->starts).add(operand.pattern->columns);
    }
    return hash.value();
  });
}

}  // namespace

Array poisoned(ScalarType type, Extent extent, Poison poison) {
  Array one(component_of(type), Extent::vector(1));
  const bool finite = poison == Poison::Finite || is_integer(type);
  one.set(0, finite ? std::min<Wide>(987654321, format_of(type).highest) : Wide(NAN));
  // No arithmetic makes a NaN with this payload, so it tells a result that was never written.
  if (!finite) one.bytes.front() |= std::byte{0x15};
  Array values(type, extent);
  Bytes& bytes = values.bytes;
  std::copy_n(one.bytes.begin(), std::min(one.bytes.size(), bytes.size()), bytes.begin());
  for (std::size_t done = one.bytes.size(); done < bytes.size(); done *= 2)
    std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));
  return values;
}

Setup::Setup(const Case& checked_case, Inputs inputs, const Habits& habits)
    : case_(checked_case),
      habits_(habits),
      inputs_(std::make_shared<const Inputs>(std::move(inputs))) {
  problem_.call = call_of(checked_case);
}

bool Setup::whole_inputs() const {
  const auto whole_operand = [](const auto& entry) { return all_whole(entry.second.values); };
  const auto whole_scalar = [&](const Parameter& p) {
    if (p.kind != Parameter::Kind::Element || !parameters().has(p.name)) return true;
    const Scalar value = parameters().scalar(p.name);
    return value - Scalar(std::trunc(value.real()), std::trunc(value.imag())) == 0.0;
  };
  const std::vector<Parameter>& declared = case_.operation->parameters;
  return std::all_of(inputs_->begin(), inputs_->end(), whole_operand) &&
         std::all_of(declared.begin(), declared.end(), whole_scalar);
}

Wish Setup::wish_for(const std::string& role) const {
  Wish wish = wish_of(parameters(), problem_.parcels.size());
  if (case_.operation->formula) {  // Each of its operands may have another part of the batch.
    const Signature signature = case_.operation->signature(case_);
    Shape shape = signature.result.value();
    for (const Slot& slot : signature.operands) {
      if (slot.name == role) shape = slot.shape;
    }
    wish.batch = matrices_in(shape.leading_sizes(parameters()));
  }
  for (const Parameter& parameter : case_.operation->parameters) {
    if (parameter.lays_out != role || !parameters().has(parameter.name)) continue;
    contract::Layout own{};
    contract::read_field(parameters(), parameter.name, own);
    wish.row_major = own == contract::Layout::Row;
  }
  return wish;
}

Parcel& Setup::add(Parcel parcel) {
  problem_.bytes_moved += static_cast<double>(parcel.extent.count() * size_of(parcel.type));
  return problem_.parcels.emplace_back(std::move(parcel));
}

Parcel& Setup::add(const std::string& role, std::shared_ptr<const Array> values, const Wish& wish) {
  return add({role, values->type, values->extent, std::move(values), wish});
}

const Array& Setup::send(const std::string& role) {
  return *add(role, shared_input(role), wish_for(role)).values;
}

void Setup::send(const std::string& role, Array values) {
  add(role, std::make_shared<const Array>(std::move(values)), wish_for(role));
}

void Setup::send_plain(const std::string& role, Array values) {
  send_plain(role, std::make_shared<const Array>(std::move(values)));
}

void Setup::send_plain(const std::string& role, std::shared_ptr<const Array> values) {
  add({role, values->type, Extent::vector(values->extent.count()), std::move(values), {}});
}

const Operand& Setup::send_sparse(const std::string& name, const contract::SparseRole& role) {
  const Operand& matrix = operand(name);
  send_plain(role.starts, index_array(matrix.pattern->starts));
  send_plain(role.columns, index_array(matrix.pattern->columns));
  add(role.values, shared_input(name), {});
  return matrix;
}

void Setup::writable(const std::string& role, Array initial) {
  problem_.bytes_moved += static_cast<double>(initial.bytes.size());  // It is read, too.
  send(role, std::move(initial));
  problem_.parcels.back().writable = true;
}

void Setup::writable_packed(const std::string& role, std::shared_ptr<const Array> initial,
                            Extent extent, bool row_major) {
  problem_.bytes_moved += static_cast<double>(initial->bytes.size());
  const Wish wish{View::Full, row_major, 0, false, false, wish_for(role).fenced, 1, true};
  add({role, initial->type, extent, std::move(initial), wish, true});
}

void Setup::output(const std::string& role, Extent extent, Poison poison,
                   std::optional<ScalarType> other_type) {
  add({role, other_type.value_or(type()), extent, nullptr,
       wish_for_output(parameters(), wish_for(role)), true, poison});
}

void Setup::plain_output(const std::string& role, std::size_t size, ScalarType type) {
  add({role, type, Extent::vector(size), nullptr, {}, true, Poison::Finite});
}

void Setup::result(Extent extent, Check expected, Poison poison) {
  output(contract::kResult, extent,
         poison == Poison::Finite || holds_nan(expected) ? Poison::Finite : poison,
         own_type(case_, contract::kResult));
  check(std::move(expected));
}

void Setup::scalar_result(Check expected, ScalarType type) {
  plain_output(contract::kResult, 1, type);
  check(std::move(expected));
}

void Setup::update(const std::string& role, Array initial, Check expected) {
  writable(role, std::move(initial));
  expected.name = role;
  check(std::move(expected));
}

Problem prepare(const Case& checked_case, std::uint64_t seed, const Habits& habits,
                Denormals denormals) {
  Inputs inputs = make_inputs(checked_case, seed);
  bool has_f32_denormals = false;
  bool has_f16_denormals = false;
  bool finite = true;
  std::string vacuous;
  for (auto& [name, operand] : inputs) {
    finite = finite && all_finite(operand.values);
    if (operand.vanished) {
      vacuous = fmt::format("every value of {} vanishes when it is rounded to {}", name,
                            name_of(operand.values.type));
    }
    Array& values = operand.values;
    if (component_of(values.type) == ScalarType::F32)
      has_f32_denormals = treat_denormals<std::uint32_t>(values, denormals) || has_f32_denormals;
    if (values.type == ScalarType::F16)
      has_f16_denormals = treat_denormals<std::uint16_t>(values, denormals) || has_f16_denormals;
  }
  Setup setup(checked_case, std::move(inputs), habits);
  std::future<std::uint64_t> hash = hash_of(setup.inputs());
  const Preparation& preparation = checked_case.operation->prepare.for_case(checked_case);
  preparation.run(setup, Parameters(setup.parameters()));
  Problem problem = std::move(setup.problem());
  problem.input_hash = hash.get();
  problem.vacuous = vacuous;
  problem.has_non_finite_inputs = !finite;
  problem.has_f32_denormals = has_f32_denormals;
  problem.has_f16_denormals = has_f16_denormals;
  problem.tolerance = checked_case.tolerance;
  if (checked_case.expect) problem.expect = expected_values(checked_case);
  return problem;
}

}  // namespace vclcheck
