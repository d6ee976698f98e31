#include "reference/formula/definition.hpp"

#include <fmt/format.h>

#include "reference/cases/placing.hpp"

namespace vclcheck::formula {
namespace {

template <typename Names>
bool has_name(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

void check_name(const std::string& key, const std::string& name) {
  constexpr std::size_t kLongestName = 40;
  // They are keys of a case, or have a meaning in formulas.
  static const std::vector<std::string> taken{
      "name",       "op",       "type",    "types",  "labels",    "expect", "tolerance",
      "if_offered", "layout",   "view",    "lead",   "direction", "fence",  "via",
      "formula",    "operands", "scalars", "result", "inf",       "pi",     "True",
      "False",      "sweep",    "callers", "threads"};
  if (!is_name(name) || name.size() > kLongestName) {
    throw CaseError(key, fmt::format("'{:.40}' is no name of up to {} letters, digits and _", name,
                                     kLongestName));
  }
  if (has_name(taken, name))
    throw CaseError(key, fmt::format("'{}' has another meaning in a case; rename it", name));
}

}  // namespace

bool Definition::declares(const std::string& word) const {
  return std::any_of(scalars.begin(), scalars.end(),
                     [&](auto& scalar) { return scalar.first == word; }) ||
         std::any_of(operands.begin(), operands.end(), [&](auto& operand) {
           return operand.first == word || has_name(operand.second, word);
         });
}

Checked::Checked(Definition written) : Definition(std::move(written)), syntax(parse(text)) {
  check_names();
  check_defaults_of_sizes();
  shapes = shapes_of(syntax, {operands.begin(), operands.end()});
  for (const auto& entry : operands) {
    const Dims& dims = entry.second;
    for (std::size_t axis = 0; axis + 2 < dims.size(); ++axis) {
      if (dims[axis] != "1") batch_sizes.insert(dims[axis]);
    }
  }
  if (has_name(size_names, "batch")) batch_sizes.insert("batch");
  for (std::size_t i = 0; i < shapes.size(); ++i) check_batch_axes(syntax.nodes[i], shapes[i]);
}

void Checked::collect_sizes() {
  constexpr std::size_t kMostOperands = 12;
  if (operands.empty() || operands.size() > kMostOperands)
    throw CaseError("operands", fmt::format("a formula has 1 to {} operands", kMostOperands));
  for (const auto& [operand_name, dims] : operands) {
    const std::string key = "operands." + operand_name;
    if (dims.size() > kMostAxes)
      throw CaseError(key, fmt::format("the limit is {} axes", kMostAxes));
    for (const std::string& size : dims) {
      if (is_fixed(size) || has_name(size_names, size)) continue;
      check_name(key, size);
      size_names.push_back(size);
    }
  }
}

void Checked::check_names() {
  collect_sizes();
  std::vector<std::string> known = size_names;
  const auto declare = [&](const std::string& table, const std::string& declared) {
    check_name(table + declared, declared);
    if (has_name(known, declared) || declared == "batch")
      throw CaseError(table + declared, "is also the name of a size or an operand");
    known.push_back(declared);
  };
  for (const auto& entry : operands) declare("operands.", entry.first);
  for (const auto& entry : scalars) {
    if (has_name(kSizeKeys, entry.first))
      throw CaseError("scalars." + entry.first, "m, n and k are sizes in every case; rename it");
    declare("scalars.", entry.first);
  }
  for (const Node& node : syntax.nodes) {
    if (node.kind == Node::Kind::Name && !has_name(known, node.name)) {
      throw Mistake(node.at, fmt::format("'{:.40}' is no operand, scalar or size{}", node.name,
                                         suggestion(node.name, known)));
    }
  }
  for (std::size_t i = size_names.size(); i < known.size(); ++i) {
    if (!has_name(syntax.names, known[i])) {
      throw CaseError((operand(known[i]) != nullptr ? "operands." : "scalars.") + known[i],
                      "is not used in the formula");
    }
  }
  if (operand(syntax.overwritten) == nullptr) syntax.overwritten.clear();
}

void Checked::check_defaults_of_sizes() const {
  for (const auto& [size, fallback] : sizes) {
    if (!has_name(size_names, size))
      throw CaseError("sizes." + size, "sizes no operand" + suggestion(size, size_names));
    if (!is_fixed(fallback) && (!has_name(size_names, fallback) || sizes.count(fallback) != 0))
      throw CaseError("sizes." + size, "must be a number, or a size with no default of its own");
  }
}

std::size_t Checked::leading_axes(const Dims& dims) const {
  std::size_t leading = 0;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (batch_sizes.count(dims[axis]) != 0 || axis + 2 < dims.size()) {
      leading = axis + 1;
    } else if (dims[axis] != "1") {
      break;
    }
  }
  return leading;
}

// Each entry of a batch is computed alone, so nothing may mix them or move their axes.
void Checked::check_batch_axes(const Node& node, const Dims& dims) const {
  const auto refuse = [&](const Dims& shown) {
    throw Mistake(node.at, fmt::format("this mixes the entries of the batch {}; the axes before a "
                                       "matrix can only be broadcast",
                                       dims_text(shown)));
  };
  const std::size_t leading = leading_axes(dims);
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    const bool repeats =
        !is_fixed(dims[axis]) && std::count(dims.begin(), dims.end(), dims[axis]) > 1;
    if (batch_sizes.count(dims[axis]) != 0 && (axis >= leading || repeats)) refuse(dims);
  }
  if (node.kind == Node::Kind::OnesLike || node.kind == Node::Kind::Length) return;
  for (const std::size_t argument : node.of) {
    const Dims& given = shapes[argument];
    const std::size_t own = leading_axes(given);
    if (own == 0) continue;
    if (node.kind == Node::Kind::Elementwise) {
      if (given.size() - own != dims.size() - leading && given.size() - own != 2) refuse(given);
    } else if (node.kind >= Node::Kind::Sum && node.kind <= Node::Kind::Min) {
      if (!node.axis || axis_index(node, given) < own) refuse(given);
    } else if (given.size() - own != 2) {
      refuse(given);
    }
  }
}

const Dims* Checked::operand(const std::string& operand_name) const {
  for (const auto& entry : operands) {
    if (entry.first == operand_name) return &entry.second;
  }
  return nullptr;
}

bool Checked::computes_like(const Checked& other) const {
  return syntax.fingerprint == other.syntax.fingerprint;
}

std::string mistake_text(const Mistake& mistake, const std::string& text) {
  constexpr std::size_t kReach = 60;
  const std::size_t at = std::min(mistake.at, text.size());
  const std::size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  const std::size_t first = std::max(start + kReach, at) - kReach;
  std::string line =
      text.substr(first, std::min(text.find_first_of("\r\n", at), at + kReach) - first);
  for (char& c : line) c = c == '\t' ? ' ' : (c >= ' ' && c <= '~' ? c : '?');
  return fmt::format("column {}: {}\n    {}\n    {:>{}}", at - start + 1, mistake.what(), line, "^",
                     at - first + 1);
}

}  // namespace vclcheck::formula
