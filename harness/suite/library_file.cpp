#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/formats/lines.hpp"
#include "harness/suite/operation_file.hpp"
#include "harness/suite/own_library.hpp"
#include "harness/suite/vocabulary.hpp"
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
    file_.allow_only(table_, joined(shared, is_kernel ? Strings{"source", "entry", "global",
                                                                "local", "options", "layout"}
                                                      : Strings{"command"}));
    entry_.line = table_.source().begin.line;
    entry_.operation = &operation(is_kernel);
    words_.emplace(*entry_.operation);
    read_types();
    read_own_types();
    read_habits();
    read_where();
    is_kernel ? read_kernel() : read_program();
    return std::move(entry_);
  } catch (const formula::Mistake& mistake) {
    refuse_formula(file_, table_, mistake);
  } catch (const CaseError& error) {
    const toml::node* node = table_.at_path(error.key).node();
    file_.refuse(node != nullptr ? *node : table_, error.key, error.what());
  }

 private:
  [[nodiscard]] std::vector<const toml::node*> list(const std::string& key) const {
    const toml::node* node = table_.get(key);
    if (node == nullptr) throw CaseError(key, "is missing");
    std::vector<const toml::node*> elements = one_or_many(*node);
    if (elements.empty()) throw CaseError(key, "is an empty list");
    return elements;
  }

  /// Whether any key of the entry has m as a word.
  [[nodiscard]] bool speaks_of_rows() const {
    std::string text;
    for (const char* key : {"args", "global", "local", "options"}) {
      if (!table_.contains(key)) continue;
      for (const toml::node* node : one_or_many(*table_.get(key)))
        text += text_of(value_in(*node)) + " ";
    }
    Strings words;
    boost::split(words, text, !boost::is_alnum());
    return contains(words, "m") || table_["where"]["m"].node() != nullptr;
  }

  const Operation& operation(bool is_kernel) {
    if (table_.contains("formula")) {
      if (table_.contains("op"))
        throw CaseError("op", "an entry has an op or a formula, but not both");
      return inline_operation(definition_in(file_, table_), !is_kernel || speaks_of_rows());
    }
    const std::string op = file_.text(table_, "op");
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

  [[nodiscard]] std::uint32_t count_in(const std::string& key, double lowest,
                                       double highest) const {
    if (!table_.contains(key)) return 0;
    const Parameter declared = Parameter::integer(key, "", std::nullopt, lowest, highest);
    return static_cast<std::uint32_t>(
        std::get<std::int64_t>(declared.checked(value_in(*table_.get(key)))));
  }

  void read_types() {
    for (const toml::node* name : list("type")) {
      entry_.types.push_back(type_named(text_of(value_in(*name))));
      require_type(*entry_.operation, entry_.types.back());
    }
  }

  void read_habits() {
    entry_.order_varies = file_.flag(table_, "order_varies", false);
    entry_.habits.pivots = file_.flag(table_, "pivots", true);
    entry_.habits.accumulator_truncates = file_.flag(table_, "tensor_cores", false);
    entry_.habits.fp8_accumulator_bits = count_in("accumulator_bits", 8, 24);
    entry_.habits.fp8_accumulator_terms = count_in("accumulator_terms", 1, 1e9);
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

  void receive(const std::string& name, const Strings& known, const std::string& key,
               const toml::node& node) {
    if (!contains(known, name)) {
      file_.refuse(node, key,
                   fmt::format("{} has no {} to give here{}", entry_.operation->name, excerpt(name),
                               suggestion(name, known)));
    }
    entry_.received.insert(name);
  }

  Expression expression(const std::string& text, const std::string& key,
                        const toml::node& node) try {
    Expression parsed(text);
    for (const std::string& name : parsed.names()) receive(name, words_->integers, key, node);
    return parsed;
  } catch (const std::invalid_argument& error) {
    file_.refuse(node, key, error.what());
  }

  Argument argument(const toml::node& node) {
    const std::string text = boost::trim_copy(text_of(value_in(node)));
    constexpr std::string_view kLocal = "local[";
    if (boost::starts_with(text, kLocal) && text.back() == ']')
      return LocalMemory{
          expression(text.substr(kLocal.size(), text.size() - kLocal.size() - 1), "args", node)};
    const Strings named = joined(words_->buffers, words_->scalars);
    if (!text.empty() && boost::is_alpha()(text[0]) &&
        boost::all(text, boost::is_alnum() || boost::is_any_of("_.")))
      receive(text, joined(named, words_->integers), "args", node);
    if (contains(named, text)) return Named{text};
    return expression(text, "args", node);
  }

  std::vector<Expression> sizes(const std::string& key) {
    std::vector<Expression> all;
    for (const toml::node* node : list(key)) {
      all.push_back(expression(text_of(value_in(*node)), key, *node));
      if (node->is_integer() && node->as_integer()->get() < 1)
        throw CaseError(key, "must be at least 1");
    }
    if (all.size() > 3) throw CaseError(key, "has more than three dimensions");
    return all;
  }

  std::string pattern(const std::string& key) {
    std::string text = file_.text(table_, key);
    filled_in(text, [&](const std::string& name) {
      receive(name, joined(words_->parameter_names(), {"type"}), key, *table_.get(key));
      return "";
    });
    return text;
  }

  void read_layout() {
    const auto is_col = [](const std::string& key, const toml::node& node) {
      return text_of(Parameter::choice(key, "", {"row", "col"}).checked(value_in(node))) == "col";
    };
    const toml::node* node = table_.get("layout");
    if (node == nullptr) return;
    if (const toml::table* each = node->as_table()) {
      file_.allow_only(*each, words_->buffers, "layout.");
      for (const auto& [name, layout] : *each) {
        if (is_col("layout." + std::string(name.str()), layout))
          entry_.column_major.emplace(name.str());
      }
    } else if (is_col("layout", *node)) {
      entry_.column_major.insert(words_->buffers.begin(), words_->buffers.end());
    }
  }

  std::string source_of(const std::string& name) {
    const std::map<fs::path, std::string> backends{{".cl", "opencl"}, {".cu", "cuda"}};
    const auto backend = backends.find(fs::path(name).extension());
    if (backend == backends.end())
      throw CaseError("source", "must end in .cl for OpenCL, or .cu for CUDA");
    entry_.backend = backend->second;
    try {
      return read_file(library_.files.emplace_back(file_.path().parent_path() / name),
                       TomlFile::kMaxBytes);
    } catch (const InputError& error) {
      throw CaseError("source", error.what());
    }
  }

  void read_kernel() {
    Kernel& kernel = entry_.kernel.emplace();
    kernel.source_name = file_.text(table_, "source");
    kernel.entry = pattern("entry");
    if (table_.contains("options") && table_["options"] != "") kernel.options = pattern("options");
    for (const toml::node* node : list("args")) kernel.arguments.push_back(argument(*node));
    kernel.global = sizes("global");
    if (table_.contains("local")) kernel.local = sizes("local");
    if (!kernel.local.empty() && kernel.local.size() != kernel.global.size())
      throw CaseError("local", "must have as many dimensions as global");
    read_layout();
    kernel.source = source_of(kernel.source_name);
    if (entry_.backend == "cuda" && kernel.local.empty())
      throw CaseError("local", "is missing; a CUDA kernel needs the size of its blocks");
    const Operation& operation = *entry_.operation;
    for (const std::string& size :
         operation.formula ? operation.formula->size_names : Strings{"n"}) {
      if (entry_.knows(size) || operation.size_defaults.count(size) != 0) continue;
      throw CaseError("args", fmt::format("the kernel is never told {0}; pass it, or name its "
                                          "size, as in where = {{ {0} = 5 }}",
                                          size));
    }
    entry_.title = fmt::format("kernel {} in {}", kernel.entry, kernel.source_name);
  }

  void read_program() {
    if (!table_["command"].is_array())
      throw CaseError("command",
                      R"(must be a list like ["python3", "invert.py"]; no shell is involved)");
    static_cast<void>(list("command"));
    entry_.command = file_.texts(table_, "command");
    for (const std::string& word : entry_.command) {
      std::error_code no_such_name;
      const fs::path file = file_.path().parent_path() / word;
      if (fs::is_regular_file(file, no_such_name)) library_.files.push_back(file);
    }
    for (const std::string& name : file_.texts(table_, "args"))
      receive(name, joined(words_->buffers, words_->parameter_names()), "args",
              *table_.get("args"));
    entry_.backend = "openmp";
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
