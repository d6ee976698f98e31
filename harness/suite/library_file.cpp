#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <sstream>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/formats/lines.hpp"
#include "harness/suite/entry_keys.hpp"
#include "harness/suite/operation_file.hpp"
#include "protocol/device_id.hpp"
#include "reference/cases/operand_types.hpp"
#include "reference/generators/random.hpp"

namespace vclcheck::own {
namespace {

using Strings = std::vector<std::string>;

Strings joined(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// One `[[kernel]]` or `[[program]]`. A CaseError from inside stands for the key that it names.
class EntryReader {
 public:
  EntryReader(const TomlFile& file, const toml::table& table, Library& library)
      : file_(file), table_(table), library_(library) {}

  Entry read(bool is_kernel) try {
    const Strings shared =
        joined({"op", "type", "types", "args", "where", "pivots", "accumulator", "accumulator_bits",
                "accumulator_terms", "tensor_cores", "order_varies"},
               table_.contains("formula") ? kDefinitionKeys : Strings{"formula"});
    file_.allow_only(
        table_,
        joined(shared, is_kernel ? kKernelKeys : Strings{"command", "stays_alive", "device"}));
    entry_.line = table_.source().begin.line;
    entry_.operation = &operation(is_kernel);
    words_.emplace(*entry_.operation);
    read_types();
    read_own_types();
    read_habits();
    read_where();
    const EntryKeys keys{file_, table_, *words_, entry_};
    is_kernel ? read_kernel(keys, library_) : read_program(keys);
    return std::move(entry_);
  } catch (const formula::Mistake& mistake) {
    refuse_formula(file_, table_, mistake);
  } catch (const CaseError& error) {
    const toml::node* node = table_.at_path(error.key).node();
    file_.refuse(node != nullptr ? *node : table_, error.key, error.what());
  }

 private:
  /// Whether any key of the entry has m as a word.
  [[nodiscard]] bool speaks_of_rows() const {
    std::ostringstream text;
    for (const char* key : {"args", "global", "local", "options", "launch", "scratch"})
      text << table_[key] << ' ';
    Strings words;
    boost::split(words, text.str(), !boost::is_alnum() && !boost::is_any_of("_"));
    return contains(words, "m") || table_["where"]["m"].node() != nullptr;
  }

  const Operation& operation(bool is_kernel) {
    if (table_.contains("formula")) {
      if (table_.contains("op"))
        throw CaseError("op", "an entry has an op or a formula, but not both");
      return inline_operation(definition_in(file_, table_), !is_kernel || speaks_of_rows());
    }
    const std::string op = file_.text(table_, "op");
    if (op == kLeftOpen) throw CaseError("op", "this ? is still to be filled in");
    const Operation& found = operation_for(op, file_.path().parent_path());
    if (is_operation_file(op)) library_.files.emplace_back(found.formula->origin);
    return found;
  }

  void read_own_types() {
    if (!table_.contains("types")) return;
    if (!table_["types"].is_table())
      throw CaseError(
          "types", R"(must be like { a = "e4m3", result = "f32" }; the entry's own are in `type`)");
    for (const auto& [operand, type] : *table_["types"].as_table())
      entry_.own_types.values[contract::type_key(operand.str())] = value_in(type);
    std::vector<Parameter> declared = entry_.operation->parameters;
    declared.erase(std::remove_if(declared.begin(), declared.end(), std::not_fn(is_type_parameter)),
                   declared.end());
    if (declared.empty())
      throw CaseError("types", "all operands of " + entry_.operation->name + " have one type");
    entry_.own_types = complete(entry_.own_types, declared, "");
  }

  void read_types() {
    for (const toml::node* name : list_in(table_, "type")) {
      entry_.types.push_back(type_named(text_of(value_in(*name))));
      require_type(*entry_.operation, entry_.types.back());
    }
  }

  void read_habits() {
    entry_.order_varies = file_.flag(table_, "order_varies", false);
    entry_.habits.pivots = file_.flag(table_, "pivots", true);
    entry_.habits.accumulator_truncates = file_.flag(table_, "tensor_cores", false);
    entry_.habits.fp8_accumulator_bits = count_in(table_, "accumulator_bits", 8, 24);
    entry_.habits.fp8_accumulator_terms = count_in(table_, "accumulator_terms", 1, 1e9);
    if (const toml::node* node = table_.get("accumulator")) {
      const Parameter declared = Parameter::choice("accumulator", "", {"f32", "f16", "bf16"});
      entry_.habits.accumulates_in_f32 = text_of(declared.checked(value_in(*node))) == "f32";
    }
  }

  [[nodiscard]] Condition condition_on(const Parameter& parameter, const toml::node& node) const {
    Condition condition{parameter.name};
    const toml::table* bounds =
        parameter.kind == Parameter::Kind::Integer ? node.as_table() : nullptr;
    if (bounds == nullptr) {
      for (const toml::node* value : one_or_many(node))
        condition.values.push_back(parameter.checked(value_in(*value)));
      if (condition.values.empty()) throw CaseError(parameter.name, "is an empty list");
      return condition;
    }
    file_.allow_only(*bounds, {"min", "max", "multiple_of"}, "where." + parameter.name + ".");
    const auto read_bound = [&](const std::string& key, double lowest, std::int64_t& bound) {
      const Parameter declared =
          Parameter::integer(parameter.name + "." + key, "", std::nullopt, lowest, 1e15);
      if (bounds->contains(key))
        bound = std::get<std::int64_t>(declared.checked(value_in(*bounds->get(key))));
    };
    read_bound("min", -1e15, condition.least);
    read_bound("max", -1e15, condition.most);
    read_bound("multiple_of", 1, condition.multiple_of);
    if (condition.least > condition.most)
      throw CaseError(parameter.name, "its min is over its max");
    return condition;
  }

  void read_where() {
    if (!table_.contains("where")) return;
    const toml::table* where = table_["where"].as_table();
    if (where == nullptr)
      throw CaseError("where", "must be like { n = 5, k = { multiple_of = 4 } }");
    if (where->contains("layout"))
      throw CaseError("where.layout", "is a key of the entry itself, as in layout = \"col\"");
    file_.allow_only(*where, words_->parameter_names(), "where.");
    for (const Parameter& parameter : words_->parameters) {
      if (!where->contains(parameter.name)) continue;
      try {
        entry_.where.push_back(condition_on(parameter, *where->get(parameter.name)));
      } catch (const CaseError& error) {
        throw CaseError("where." + error.key, error.what());
      }
      const std::string& other = parameter.only_with_name;
      if (!other.empty() && !parameter.only_in_sweeps && !where->contains(other))
        entry_.where.push_back({other, {parameter.only_with_value}});
    }
  }

  void read_device() {
    entry_.backend = "openmp";
    if (!table_.contains("device")) return;
    const std::string device = file_.text(table_, "device");
    entry_.backend = device.substr(0, device.find_first_of("-*"));
    if (!contains(kBackends, entry_.backend))
      throw CaseError(
          "device", R"(must be opencl, cuda or openmp, or a device's id such as "opencl-nvidia*")");
    if (device != entry_.backend) entry_.device = device;
  }

  void read_program(const EntryKeys& keys) {
    if (!table_["command"].is_array())
      throw CaseError("command",
                      R"(must be a list like ["python3", "invert.py"]; no shell is involved)");
    static_cast<void>(list_in(table_, "command"));
    entry_.command = file_.texts(table_, "command");
    for (const std::string& word : entry_.command) {
      std::error_code no_such_name;
      const fs::path file = file_.path().parent_path() / word;
      if (fs::is_regular_file(file, no_such_name)) library_.files.push_back(file);
    }
    for (const std::string& name : file_.texts(table_, "args"))
      keys.receive(name, joined(words_->buffers, words_->parameter_names()), "args",
                   *table_.get("args"));
    entry_.stays_alive = file_.flag(table_, "stays_alive", false);
    read_device();
    entry_.title = "program " + boost::join(entry_.command, " ");
  }

  const TomlFile& file_;
  const toml::table& table_;
  Library& library_;
  std::optional<Vocabulary> words_;
  Entry entry_;
};

std::string name_of_library(const TomlFile& file, const Strings& taken) {
  const toml::node* node = file.root().get("name");
  std::string name =
      node != nullptr ? file.text(file.root(), "name") : file.path().stem().stem().string();
  if (contains(taken, name) || boost::contains(name, "="))
    file.refuse(node != nullptr ? *node : file.root(), "name",
                "must have no =, and be no built-in library's");
  return name;
}

}  // namespace

void EntryKeys::receive(const std::string& name, const Strings& known, const std::string& key,
                        const toml::node& node) const {
  if (!contains(known, name)) {
    file.refuse(node, key,
                fmt::format("{} has no {} to give here{}", entry.operation->name, excerpt(name),
                            suggestion(name, known)));
  }
  entry.received.insert(name);
}

std::vector<const toml::node*> list_in(const toml::table& table, const std::string& key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) throw CaseError(key, "is missing");
  std::vector<const toml::node*> elements = one_or_many(*node);
  if (elements.empty()) throw CaseError(key, "is an empty list");
  return elements;
}

std::uint32_t count_in(const toml::table& table, const std::string& key, double lowest,
                       double highest) {
  if (!table.contains(key)) return 0;
  const Parameter declared = Parameter::integer(key, "", std::nullopt, lowest, highest);
  return static_cast<std::uint32_t>(
      std::get<std::int64_t>(declared.checked(value_in(*table.get(key)))));
}

std::string filled_in(std::string text,
                      const std::function<std::string(const std::string&)>& value_of) {
  for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{', open)) {
    const std::size_t close = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", ++open);
    if (close == std::string::npos || close == open || text[close] != '}') continue;
    const std::string value = value_of(text.substr(open, close - open));
    --open;
    text.replace(open, close - open + 1, value);
    open += value.size();
  }
  return text;
}

Library parse_library(std::string_view content, const fs::path& path, const Strings& taken_names) {
  const TomlFile file(content, path);
  file.allow_only(file.root(), {"name", "kernel", "program"});
  Library library{path, name_of_library(file, taken_names), "", {}, {path}};
  for (const bool kernels : {true, false}) {
    for (const toml::table* table : file.tables(kernels ? "kernel" : "program"))
      library.entries.push_back(EntryReader(file, *table, library).read(kernels));
  }
  if (library.entries.empty()) throw InputError(path, 1, "holds no [[kernel]] and no [[program]]");
  Hash hash;
  hash.add(std::string(content));
  for (auto named = library.files.begin() + 1; named != library.files.end(); ++named) {
    // A program may be huge, or readable only to its owner.
    const bool is_small =
        fs::file_size(*named) <= TomlFile::kMaxBytes && ::access(named->c_str(), R_OK) == 0;
    hash.add(is_small ? read_file(*named, TomlFile::kMaxBytes)
                      : std::to_string(fs::file_size(*named)));
  }
  library.version = fmt::format("files {:012x}", hash.value() >> 16U);
  return library;
}

}  // namespace vclcheck::own
