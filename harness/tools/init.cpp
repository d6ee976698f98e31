// `init`: a first library file, from a kernel's signature.

#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/console.hpp"
#include "harness/base/disk.hpp"
#include "harness/base/text.hpp"
#include "harness/suite/case_writer.hpp"
#include "harness/suite/entry_keys.hpp"
#include "harness/suite/kernel_signature.hpp"
#include "harness/suite/operation_file.hpp"
#include "harness/tools/commands.hpp"

namespace vclcheck {
namespace {

using Words = std::vector<std::string>;

/// Lower case, without underscores.
std::string bare(const std::string& name) {
  return boost::erase_all_copy(boost::to_lower_copy(name), "_");
}

own::KernelSignature chosen_kernel(const InitOptions& options) {
  Words names;
  const std::vector<own::KernelSignature> kernels =
      own::kernels_in(read_file(options.source, TomlFile::kMaxBytes));
  for (const own::KernelSignature& kernel : kernels) {
    if (kernel.name == options.entry || (options.entry.empty() && kernels.size() == 1))
      return kernel;
    names.push_back(kernel.name);
  }
  throw InputError(options.source, 0,
                   names.empty() ? "holds no kernel, or a macro hides it"
                                 : fmt::format("name one of its kernels with --entry: {}",
                                               fmt::join(names, ", ")));
}

/// The longest name of an operation in the kernel's name; null if there is none.
const Operation* operation_named_in(const std::string& kernel) {
  load_shipped_operations();
  const std::map<std::string, std::string> other_names{
      {"matmul", "gemm"}, {"matvec", "gemv"}, {"csr", "spmv"}};
  std::string found;
  for (const auto& each : operations()) {
    if (boost::contains(bare(kernel), bare(each.first)) && each.first.size() > found.size())
      found = each.first;
  }
  for (const auto& [word, op] : other_names) {
    if (found.empty() && boost::contains(bare(kernel), word)) found = op;
  }
  return found.empty() ? nullptr : &operation_named(found);
}

/// Guesses a word of `args` for each parameter, first by its name and then by its place.
class ArgumentGuesser {
 public:
  ArgumentGuesser(const own::KernelSignature& kernel, const Operation* operation)
      : parameters_(kernel.parameters), guesses_(parameters_.size(), own::kLeftOpen) {
    if (operation == nullptr) return;
    const own::Vocabulary words(*operation);
    guess_pointers(words.buffers);
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (parameters_[i].is_local) guesses_[i] = "local[?]";
      if (parameters_[i].is_pointer) continue;
      guess_number(i, words.integers);
      guess_number(i, words.scalars);
    }
  }

  [[nodiscard]] const Words& guesses() const { return guesses_; }

 private:
  void guess_pointers(const Words& buffers) {
    std::vector<std::size_t> inputs;
    std::vector<std::size_t> outputs;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (parameters_[i].is_pointer && !parameters_[i].is_local)
        (parameters_[i].is_const ? inputs : outputs).push_back(i);
    }
    if (!outputs.empty()) {
      const auto named = std::find_if(outputs.begin(), outputs.end(), [&](std::size_t i) {
        return contains(Words{"out", "output", "dst", "result"}, bare(parameters_[i].name));
      });
      const auto output = named != outputs.end() ? named : std::prev(outputs.end());
      guesses_[*output] = contract::kResult;
      outputs.erase(output);
    }
    inputs.insert(inputs.end(), outputs.begin(), outputs.end());
    for (const std::size_t i : inputs) {
      const std::string name = bare(parameters_[i].name);
      const std::map<std::string, std::string> sparse{
          {"row", "a.starts"}, {"start", "a.starts"}, {"col", "a.columns"}, {"val", "a.values"}};
      for (const auto& [word, part] : sparse) {
        if (boost::contains(name, word) && contains(buffers, part)) guesses_[i] = part;
      }
      if (contains(buffers, name) && !contains(guesses_, name)) guesses_[i] = name;
    }
    for (const std::size_t i : inputs) {
      const auto unused = std::find_if(buffers.begin(), buffers.end(),
                                       [&](auto& name) { return !contains(guesses_, name); });
      if (guesses_[i] == own::kLeftOpen && unused != buffers.end()) guesses_[i] = *unused;
    }
  }

  void guess_number(std::size_t index, const Words& known) {
    const std::map<std::string, std::string> other_names{
        {"rows", "m"},  {"nrows", "m"},     {"numrows", "m"},     {"cols", "n"},
        {"ncols", "n"}, {"numcols", "n"},   {"size", "n"},        {"length", "n"},
        {"count", "n"}, {"eps", "epsilon"}, {"nnz", "a.nonzeros"}};
    const std::string name = bare(parameters_[index].name);
    Words candidates{other_names.count(name) != 0 ? other_names.at(name) : name};
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      for (const char* step : {"ld", "inc"}) {
        if (name == step + bare(parameters_[i].name))
          candidates.push_back(guesses_[i] + "." + step);
      }
    }
    for (const std::string& word : known) {
      if (contains(candidates, word) || contains(candidates, bare(word))) guesses_[index] = word;
    }
  }

  const std::vector<own::KernelParameter>& parameters_;
  Words guesses_;
};

std::string type_of_kernel(const own::KernelSignature& kernel) {
  const std::array<std::pair<const char*, const char*>, 4> types{
      {{"bfloat16", "bf16"}, {"double", "f64"}, {"half", "f16"}, {"float", "f32"}}};
  for (const own::KernelParameter& parameter : kernel.parameters) {
    for (const auto& [word, type] : types) {
      if (parameter.is_pointer && !parameter.is_local && boost::contains(parameter.text, word))
        return type;
    }
  }
  return "f32";
}

std::string library_text(const InitOptions& options, const own::KernelSignature& kernel,
                         const Operation* operation) {
  std::string op = operation != nullptr ? operation->name : own::kLeftOpen;
  if (is_operation_file(options.op))
    op = fs::relative(options.op, fs::absolute(options.source).parent_path());
  std::string text =
      "# Replace each ?, and check the other words, which are guesses. docs/own-code.md has all "
      "keys.\n\n[[kernel]]\n";
  text += is_formula(options.op)
              ? fmt::format("formula = {}\n", toml_text(options.op))
              : fmt::format("op = {}  # {}\n", toml_text(op),
                            operation != nullptr
                                ? boost::replace_all_copy(operation->summary, "\n", " ")
                                : "`vclcheck ops` lists them; with --op, more is guessed");
  text += fmt::format("type = \"{}\"\nsource = {}\nentry = \"{}{}\"\n", type_of_kernel(kernel),
                      toml_text(fs::path(options.source).filename()), kernel.name,
                      kernel.is_template ? "<{type}>" : "");
  if (operation != nullptr) {
    const own::Vocabulary words(*operation);
    text += fmt::format("# Pointers: {}, null\n# Integers: {}\n", fmt::join(words.buffers, ", "),
                        fmt::join(words.integers, ", "));
    if (!words.scalars.empty())
      text += fmt::format("# Scalars: {}\n", fmt::join(words.scalars, ", "));
  }
  text +=
      "# Numbers and expressions work too, such as \"1.0 / n\" and \"x.ld * sizeof(x)\".\nargs = "
      "[\n";
  const Words guesses = ArgumentGuesser(kernel, operation).guesses();
  for (std::size_t i = 0; i < guesses.size(); ++i)
    text += fmt::format("  {:<14} # {}\n", toml_text(guesses[i]) + ",", kernel.parameters[i].text);
  const bool is_cuda = fs::path(options.source).extension() == ".cu";
  return text +
         "]\nglobal = [\"?\"]  # All work-items or threads, in up to three dimensions, such as "
         "[\"n\", \"m\"].\n" +
         (is_cuda ? "local = [\"?\"]  # The threads of a block.\n"
                  : "# local = [64]  # The size of a work-group, if the kernel relies on it.\n") +
         "# where = { n = { multiple_of = 4 } }  # What the kernel assumes of the sizes.\n"
         "# layout = \"col\"  # If its matrices are column-major.\n";
}

const Operation* operation_of(const InitOptions& options, const own::KernelSignature& kernel) try {
  if (options.op.empty()) return operation_named_in(kernel.name);
  if (!is_formula(options.op)) return &operation_for(options.op);
  formula::Definition definition;
  definition.text = options.op;
  return &inline_operation(definition, true);
} catch (const formula::Mistake& mistake) {
  throw InputError("--op: " + formula::mistake_text(mistake, options.op));
} catch (const CaseError& error) {
  throw InputError(std::string("--op: ") + error.what());
}

}  // namespace

ExitCode init_library(const InitOptions& options) {
  fs::path path = options.source;
  if (path.extension() != ".cl" && path.extension() != ".cu")
    throw InputError(path, 0, "must end in .cl for OpenCL, or .cu for CUDA");
  const own::KernelSignature kernel = chosen_kernel(options);
  if (!options.entry.empty()) path.replace_filename(kernel.name + ".cl");
  path.replace_extension(".library.toml");
  if (fs::exists(fs::symlink_status(path)))
    throw InputError(path, 0, "exists already, and was left as it is");
  write_file(path, library_text(options, kernel, operation_of(options, kernel)));
  say("Wrote {}. Fill in each ?, and then:\n  vclcheck run --library {}\n", path.string(),
      shell_quoted(path));
  return ExitCode::Ok;
}

}  // namespace vclcheck
