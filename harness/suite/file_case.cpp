#include "harness/suite/file_case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/suite/operation_file.hpp"
#include "reference/cases/ambiguity.hpp"

namespace vclcheck {
namespace {

Case with_operands(Case c, const std::vector<Slot>& slots, const std::vector<Literal>& literals) {
  for (std::size_t i = 0; i < slots.size(); ++i) c.sources[slots[i].name] = literals[i];
  return c;
}

bool has_fitting_reading(Case c) try {
  settle_operands(c);
  return sizes_fit(c);
} catch (const CaseError&) {  // There are several.
  return true;
}

}  // namespace

FileCase::FileCase(std::string command, const FileCaseOptions& options)
    : command_(std::move(command)) {
  try {
    read_settings(options.settings);
    if (is_formula(options.op)) {
      take_inline_formula(options.op, options.files);
    } else if (written_.operation = &operation_for(options.op); written_.operation->formula) {
      take_formula_operands(written_.operation->operands, options.files);
    } else {
      for (const std::string& file : options.files)
        literals_.push_back(literal_from_file(MatrixFile::from_argument(file)));
      assign_operands();
    }
    settle_operands(written_);
  } catch (const formula::Mistake& mistake) {
    throw InputError(
        fmt::format("{}: formula: {}", command_, formula::mistake_text(mistake, options.op)));
  } catch (const CaseError& error) {
    throw InputError(fmt::format("{}: {}: {}", command_, error.key, error.what()));
  }
}

FileCase::FileCase(std::string command, const std::string& op,
                   const std::map<std::string, Literal>& operands, Parameters settings)
    : command_(std::move(command)) {
  if (operands.empty()) throw InputError(op + ": no operand is given");
  written_.parameters = std::move(settings);
  for (const auto& [name, literal] : operands)
    written_.sources[name] = literals_.emplace_back(literal);
  try {
    formula::Definition definition;
    definition.text = op;
    if (is_formula(op)) declare_scalars(definition);
    written_.operation = is_formula(op) ? &inline_operation(definition, written_.sources, false)
                                        : &operation_for(op);
  } catch (const formula::Mistake& mistake) {
    throw InputError("formula: " + formula::mistake_text(mistake, op));
  } catch (const CaseError& error) {
    throw InputError(fmt::format("{}: {}", error.key, error.what()));
  }
}

void FileCase::read_settings(const std::vector<std::string>& settings) {
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw InputError("--set takes KEY=VALUE, not '" + setting + "'");
    const std::string key = boost::trim_copy(setting.substr(0, equals));
    const Value value = value_from_argument(boost::trim_copy(setting.substr(equals + 1)));
    if (boost::starts_with(key, "tolerance.")) {
      written_.tolerance = tolerance_of(key.substr(key.find('.') + 1), value);
    } else {
      written_.parameters.values[key] = value;
    }
  }
}

/// A file goes to the operand that it names, as x=mine.npy and x.npy do. The others go in order.
void FileCase::take_formula_operands(const std::vector<std::string>& names,
                                     const std::vector<std::string>& files) {
  if (files.size() != names.size()) {
    throw InputError(
        fmt::format("{}: give one file for each of {}, and --set NAME=VALUE for a scalar", command_,
                    fmt::join(names, ", ")));
  }
  std::map<std::string, std::string> by_name;
  std::vector<std::string> unnamed;
  for (const std::string& file : files) {
    const std::size_t equals = file.find('=');
    const std::string name = file.substr(0, equals);
    if (equals == std::string::npos || !contains(names, name)) {
      unnamed.push_back(file);
    } else if (!by_name.emplace(name, file.substr(equals + 1)).second) {
      throw InputError(fmt::format("{}: {} is given twice", command_, name));
    }
  }
  const auto is_taken_by_its_stem = [&](const std::string& file) {
    const std::string stem = MatrixFile::from_argument(file).path.stem();
    return contains(names, stem) && by_name.emplace(stem, file).second;
  };
  unnamed.erase(std::remove_if(unnamed.begin(), unnamed.end(), is_taken_by_its_stem),
                unnamed.end());
  auto next = unnamed.begin();
  for (const std::string& name : names) {
    const std::string& file = by_name.count(name) != 0 ? by_name.at(name) : *next++;
    written_.sources[name] =
        literals_.emplace_back(literal_from_file(MatrixFile::from_argument(file)));
  }
}

std::vector<std::string> FileCase::declare_scalars(formula::Definition& definition) const {
  std::vector<std::string> names;
  for (const std::string& name : formula::parse(definition.text).names) {
    const auto set = written_.parameters.values.find(name);
    if (set == written_.parameters.values.end()) {
      names.push_back(name);
    } else {
      const bool is_flag = std::holds_alternative<bool>(set->second);
      definition.scalars.emplace_back(name, is_flag ? std::optional<Value>(false) : std::nullopt);
    }
  }
  return names;
}

void FileCase::take_inline_formula(const std::string& text, const std::vector<std::string>& files) {
  formula::Definition definition;
  definition.text = text;
  std::vector<std::string> names = declare_scalars(definition);
  for (const char* size : kSizeKeys) {
    if (names.size() > files.size())
      names.erase(std::remove(names.begin(), names.end(), size), names.end());
  }
  take_formula_operands(names, files);
  written_.operation = &inline_operation(std::move(definition), written_.sources, false);
}

/// Of the operation's variants with that many operands, the one whose vectors and matrices are
/// most like the files. An ambiguous file may look like either, so its readings must fit.
void FileCase::assign_operands() {
  std::set<std::size_t> counts;
  std::vector<Slot> best;
  int best_score = -1;
  const bool is_ambiguous =
      std::any_of(literals_.begin(), literals_.end(),
                  [](const Literal& literal) { return literal.ambiguity != nullptr; });
  for (const Signature& signature : signatures_of(written_)) {
    counts.insert(signature.operands.size());
    if (signature.operands.size() != literals_.size()) continue;
    int score = 0;
    for (std::size_t i = 0; i < literals_.size(); ++i) {
      const bool is_matrix = std::min(literals_[i].extent.rows, literals_[i].extent.cols) != 1;
      score += signature.operands[i].shape.is_matrix == is_matrix ? 1 : 0;
    }
    if (is_ambiguous && has_fitting_reading(with_operands(written_, signature.operands, literals_)))
      score += static_cast<int>(literals_.size()) + 1;
    if (score > best_score) std::tie(best, best_score) = std::pair(signature.operands, score);
  }
  if (best.empty()) {
    throw InputError(fmt::format("{} {} takes {} file{}", command_, written_.operation->name,
                                 fmt::join(counts, " or "),
                                 counts == std::set<std::size_t>{1} ? "" : "s"));
  }
  written_ = with_operands(written_, best, literals_);
  settle_operands(written_);
  for (std::size_t i = 0; i < best.size(); ++i)
    literals_[i] = std::get<Literal>(written_.sources.at(best[i].name));
}

bool FileCase::has_complex_values() const {
  return std::any_of(literals_.begin(), literals_.end(), [](const Literal& literal) {
    return is_complex(literal.load()->values.type);
  });
}

std::vector<std::filesystem::path> FileCase::paths() const {
  std::vector<std::filesystem::path> all;
  all.reserve(literals_.size());
  for (const Literal& literal : literals_) all.emplace_back(literal.origin);
  if (const auto& formula = written_.operation->formula; formula && !formula->origin.empty())
    all.emplace_back(formula->origin);
  return all;
}

NamedCase FileCase::named(Case c, ScalarType type, const std::string& suffix) const {
  c.type = type;
  c = resolved(c);
  check_values(c);
  const std::string& op = c.operation->name;
  return {fmt::format("{}/{}/{}{}", command_, op, parameter_id(c), suffix), c,
          std::make_shared<const CaseTable>(CaseTable{{first().origin, command_}, op, 0, {}})};
}

void FileCase::refuse(const CaseError& error) const {
  const auto source = written_.sources.find(error.key);
  const Literal& blamed =
      source != written_.sources.end() ? std::get<Literal>(source->second) : first();
  throw InputError(blamed.origin, 0, error.key + ": " + error.what());
}

}  // namespace vclcheck
