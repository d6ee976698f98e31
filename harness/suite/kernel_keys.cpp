#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/formats/lines.hpp"
#include "harness/suite/entry_keys.hpp"

namespace vclcheck::own {
namespace {

class KernelReader {
 public:
  explicit KernelReader(const EntryKeys& keys)
      : keys_(keys),
        file_(keys.file),
        table_(keys.table),
        entry_(keys.entry),
        kernel_(keys.entry.kernel.emplace()),
        pointers_(keys.words.buffers),
        numbers_(keys.words.integers) {
    numbers_.insert(numbers_.end(), keys.words.scalars.begin(), keys.words.scalars.end());
  }

  void read(Library& library) {
    kernel_.source_name = file_.text(table_, "source");
    if (table_.contains("options") && table_["options"] != "")
      kernel_.options = pattern(table_, "options");
    kernel_.align = std::max(count_in(table_, "align", 1, 4096), 1U);
    kernel_.wants_sanitizer = file_.flag(table_, "sanitize", true);
    read_scratch();
    read_layout();
    read_source(library);
    read_launches();
    read_zeroed();
    require_sizes();
    std::vector<std::string> entries;
    for (const Launch& launch : kernel_.launches) {
      if (!contains(entries, launch.entry)) entries.push_back(launch.entry);
    }
    entry_.title =
        fmt::format("kernel {} in {}", boost::join(entries, " and "), kernel_.source_name);
  }

 private:
  static std::string text_in(const toml::node& node) {
    const std::string text = boost::trim_copy(text_of(value_in(node)));
    return node.is_floating_point() && text.find_first_of(".e") == std::string::npos ? text + ".0"
                                                                                     : text;
  }

  Expression expression(const std::string& text, const std::vector<std::string>& known,
                        const std::string& key, const toml::node& node) try {
    if (boost::contains(text, kLeftOpen))
      file_.refuse(node, key, "this ? is still to be filled in");
    Expression parsed(text);
    for (const std::string& name : parsed.names()) {
      const bool is_size_of = boost::ends_with(name, ".sizeof");
      if (!is_size_of) {
        keys_.receive(name, known, key, node);
      } else if (const std::string of = name.substr(0, name.rfind('.')); !contains(pointers_, of)) {
        keys_.receive(of, pointers_, key, node);
      }
    }
    return parsed;
  } catch (const std::invalid_argument& error) {
    file_.refuse(node, key, error.what());
  }

  Room room(const std::string& text, const std::string& key, const toml::node& node) {
    const Expression count = expression(text, keys_.words.integers, key, node);
    const std::string forced = count.forced_type();
    if (forced.empty()) return {count};
    const std::optional<ScalarType> type = scalar_type_named(forced == "u64" ? "i64" : forced);
    if (!type) file_.refuse(node, key, "a buffer cannot have the type " + forced);
    return {count.unforced(), type};
  }

  Field field(const std::string& text, const toml::node& node) {
    if (text == "null") return Null{};
    if (node.is_boolean()) return Expression(node.value_or(false) ? "1" : "0");
    if (!text.empty() && boost::is_alpha()(text[0]) &&
        boost::all(text, boost::is_alnum() || boost::is_any_of("_."))) {
      std::vector<std::string> known = pointers_;
      known.insert(known.end(), numbers_.begin(), numbers_.end());
      keys_.receive(text, known, "args", node);
    }
    if (contains(pointers_, text)) return Pointer{text};
    return expression(text, numbers_, "args", node);
  }

  /// From a list, or from a text like "{n, f32(1.0 / n)}".
  Struct fields(const std::string& text, const toml::node& node) {
    Struct all;
    if (node.is_array()) {
      for (const toml::node* each : one_or_many(node))
        all.fields.push_back(field(text_in(*each), *each));
      if (all.fields.empty()) file_.refuse(node, "args", "a struct needs a field");
      return all;
    }
    int depth = 0;
    for (std::size_t start = 1, at = 1; at < text.size(); ++at) {
      depth += (text[at] == '(' ? 1 : 0) - (text[at] == ')' ? 1 : 0);
      if (at + 1 < text.size() && (depth > 0 || text[at] != ',')) continue;
      all.fields.push_back(field(boost::trim_copy(text.substr(start, at - start)), node));
      start = at + 1;
    }
    return all;
  }

  Argument argument(const toml::node& node) {
    const std::string text = text_in(node);
    constexpr std::string_view kLocal = "local[";
    if (node.is_array() || (boost::starts_with(text, "{") && text.back() == '}'))
      return fields(text, node);
    if (boost::starts_with(text, kLocal) && text.back() == ']')
      return room(text.substr(kLocal.size(), text.size() - kLocal.size() - 1), "args", node);
    return std::visit([](auto&& each) { return Argument(each); }, field(text, node));
  }

  std::vector<Expression> sizes(const toml::table& table, const std::string& key) {
    std::vector<Expression> all;
    for (const toml::node* node : list_in(table, key)) {
      all.push_back(expression(text_in(*node), keys_.words.integers, key, *node));
      if (node->is_floating_point()) throw CaseError(key, "must be a whole number");
      if (node->is_integer() && node->as_integer()->get() < 1)
        throw CaseError(key, "must be at least 1");
    }
    if (all.size() > 3) throw CaseError(key, "has more than three dimensions");
    return all;
  }

  std::string pattern(const toml::table& table, const std::string& key) {
    std::string text = file_.text(table, key);
    std::vector<std::string> known = keys_.words.parameter_names();
    known.emplace_back("type");
    filled_in(text, [&](const std::string& name) {
      keys_.receive(name, known, key, *table.get(key));
      return "";
    });
    return text;
  }

  Launch launch_in(const toml::table& table) try {
    Launch launch{pattern(table, "entry")};
    for (const toml::node* node : list_in(table, "args"))
      launch.arguments.push_back(argument(*node));
    launch.global = sizes(table, "global");
    if (table.contains("local")) launch.local = sizes(table, "local");
    if (!launch.local.empty() && launch.local.size() != launch.global.size())
      throw CaseError("local", "must have as many dimensions as global");
    if (entry_.backend == "cuda" && launch.local.empty())
      throw CaseError("local", "is missing; a CUDA kernel needs the size of its blocks");
    return launch;
  } catch (const CaseError& error) {
    const toml::node* node = table.get(error.key);
    file_.refuse(node != nullptr ? *node : table, error.key, error.what());
  }

  void read_launches() {
    const std::vector<std::string> launch_keys{"entry", "args", "global", "local"};
    if (!table_.contains("launch")) return kernel_.launches.push_back(launch_in(table_));
    for (const std::string& key : launch_keys) {
      if (table_.contains(key)) throw CaseError(key, "belongs in each [[kernel.launch]]");
    }
    for (const toml::node* node : list_in(table_, "launch")) {
      if (!node->is_table()) throw CaseError("launch", "must be written as [[kernel.launch]]");
      file_.allow_only(*node->as_table(), launch_keys);
      kernel_.launches.push_back(launch_in(*node->as_table()));
    }
  }

  void read_scratch() {
    if (!table_.contains("scratch")) return;
    if (!table_["scratch"].is_table())
      throw CaseError("scratch", R"(must be like { partial = "(n + 63) / 64" })");
    for (const auto& [key, node] : *table_["scratch"].as_table()) {
      const std::string name(key.str());
      if (!formula::is_name(name) || name == "null" || contains(pointers_, name) ||
          contains(numbers_, name) || keys_.entry.operation->has_operand(name))
        file_.refuse(node, "scratch", excerpt(name) + " is no name, or is taken");
      kernel_.scratch.emplace(name, room(text_in(node), "scratch." + name, node));
    }
    for (const auto& each : kernel_.scratch) pointers_.push_back(each.first);
  }

  void read_zeroed() {
    kernel_.zeroed = file_.texts(table_, "zeroed");
    for (const std::string& name : kernel_.zeroed) {
      const bool is_output = name == contract::kResult.name || kernel_.scratch.count(name) != 0 ||
                             contains(entry_.operation->further_outputs, name);
      if (!is_output || !entry_.receives(name))
        throw CaseError("zeroed", excerpt(name) + " is no output or scratch buffer among the args");
    }
  }

  void read_layout() {
    const auto is_col = [](const std::string& key, const toml::node& node) {
      return text_of(Parameter::choice(key, "", {"row", "col"}).checked(value_in(node))) == "col";
    };
    const toml::node* node = table_.get("layout");
    if (node == nullptr) return;
    if (const toml::table* each = node->as_table()) {
      file_.allow_only(*each, keys_.words.buffers, "layout.");
      for (const auto& [name, layout] : *each) {
        if (is_col("layout." + std::string(name.str()), layout))
          entry_.column_major.emplace(name.str());
      }
    } else if (is_col("layout", *node)) {
      entry_.column_major.insert(keys_.words.buffers.begin(), keys_.words.buffers.end());
    }
  }

  void read_source(Library& library) {
    const std::map<fs::path, std::string> backends{{".cl", "opencl"}, {".cu", "cuda"}};
    const auto backend = backends.find(fs::path(kernel_.source_name).extension());
    if (backend == backends.end())
      throw CaseError("source", "must end in .cl for OpenCL, or .cu for CUDA");
    entry_.backend = backend->second;
    try {
      kernel_.source =
          read_file(library.files.emplace_back(file_.path().parent_path() / kernel_.source_name),
                    TomlFile::kMaxBytes);
    } catch (const InputError& error) {
      throw CaseError("source", error.what());
    }
  }

  void require_sizes() const {
    const Operation& operation = *entry_.operation;
    // A sparse matrix's columns are in its indices.
    if (entry_.receives("a.columns") && entry_.knows("m")) return;
    for (const std::string& size :
         operation.formula ? operation.formula->size_names : std::vector<std::string>{"n"}) {
      if (entry_.knows(size) || operation.size_defaults.count(size) != 0) continue;
      throw CaseError("args", fmt::format("the kernel is never told {0}; pass it, or name its "
                                          "size, as in where = {{ {0} = 5 }}",
                                          size));
    }
  }

  const EntryKeys& keys_;
  const TomlFile& file_;
  const toml::table& table_;
  Entry& entry_;
  Kernel& kernel_;
  std::vector<std::string> pointers_;
  std::vector<std::string> numbers_;
};

}  // namespace

void read_kernel(const EntryKeys& keys, Library& library) {
  KernelReader(keys).read(library);
}

}  // namespace vclcheck::own
