// The command line.

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>
#include <cstdlib>

#include "harness/commands/commands.hpp"
#include "harness/support/console.hpp"
#include "harness/support/disk.hpp"
#include "harness/support/interruption.hpp"
#include "protocol/device_id.hpp"
#include "reference/fast/parallel.hpp"

namespace vclcheck {
namespace {

/// Decimal digits only: the parser would take -1 for a huge number, and 010 for 8.
std::uint64_t whole_number(const std::string& flag, std::string_view text, std::uint64_t lowest,
                           std::uint64_t highest) {
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(text.begin(), text.end(), value);
  if (parsed.ec != std::errc() || parsed.ptr != text.end() || value < lowest || value > highest) {
    throw InputError(
        fmt::format("{}: '{}' is no whole number from {} to {}", flag, text, lowest, highest));
  }
  return value;
}

Shard shard_from(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) throw InputError("--shard takes I/N, such as 1/4");
  const std::size_t count = whole_number("--shard", text.substr(slash + 1), 1, 1'000'000);
  return {whole_number("--shard", text.substr(0, slash), 1, count), count};
}

/// One subcommand. Options that several commands offer come in groups.
class Command {
 public:
  using Action = ExitCode (*)(const Options&);

  Command(CLI::App& app, Options& options) : app_(app), o_(options) {}

  template <typename T>
  Command& option(const std::string& name, T& value, const std::string& type,
                  const std::string& help) {
    app_.add_option(name, value, help)->type_name(type)->allow_extra_args(false);
    return *this;
  }

  Command& flag(const std::string& name, bool& value, const std::string& help) {
    app_.add_flag(name, value, help);
    return *this;
  }

  Command& number(const std::string& name, std::uint64_t& value, std::uint64_t lowest,
                  std::uint64_t highest, const std::string& help) {
    const auto store = [=, &value](const std::string& text) {
      value = whole_number(name, text, lowest, highest);
    };
    app_.add_option_function<std::string>(name, store, fmt::format("{} (default {})", help, value))
        ->type_name("N");
    return *this;
  }

  template <typename T>
  Command& required(const std::string& name, T& value, const std::string& help, int count = 0) {
    CLI::Option* positional = app_.add_option(name, value, help)->required()->type_name("");
    if (count > 0) positional->expected(count);
    return *this;
  }

  Command& paths() {
    app_.add_option(
            "PATH", o_.cases.paths,
            "Case files or folders; without any, the shipped cases less those labelled large")
        ->type_name("");
    return *this;
  }

  Command& cases() {
    app_.add_option_function<std::string>(
            "--shard", [&o = o_](const std::string& text) { o.cases.shard = shard_from(text); },
            "Only part I of N, counted from 1")
        ->type_name("I/N");
    app_.add_option("--file-id", o_.cases.file_id)->group("");
    return paths()
        .option("--filter", o_.cases.filters, "GLOB",
                "Only cases whose id matches; may be repeated")
        .option("--label", o_.cases.labels, "L", "Only cases with this label; may be repeated")
        .option("--exclude-label", o_.cases.excluded_labels, "L", "No cases with this label");
  }

  Command& devices() {
    DeviceSelection& d = o_.devices;
    option("--backend", d.backends, "B", "Only this backend; may be repeated");
    option("--device", d.globs, "GLOB", "Only devices whose id or name matches; may be repeated");
    option("--require", d.required, "WHAT",
           "A backend: fail if it has no device. gpu: if all devices, or all of a required "
           "backend, are CPUs. f64: if a device lacks fp64");
    option("--expect-devices", d.expected, "[BACKEND=]N", "Fail if there are fewer devices");
    option("--timeout", d.timeout_seconds, "SECONDS",
           fmt::format("For one case on the device, with kernel compilation (default {})",
                       d.timeout_seconds));
    for (const char* list : {"--backend", "--require", "--expect-devices"})
      app_.get_option(list)->delimiter(',');
    app_.get_option("--backend")
        ->check(CLI::IsMember(std::vector<std::string>(kBackends.begin(), kBackends.end())));
    return *this;
  }

  Command& seed() {
    return number("--seed", o_.seed, 0, UINT64_MAX, "Seed of the generated inputs");
  }
  Command& repeat() {
    return number("--repeat", o_.repeat, 1, 1'000'000,
                  "Runs of each case, to find intermittent faults");
  }
  Command& out() {
    return option("--out", o_.out, "DIR",
                  "Where results and reproducers go (default vclcheck-out)");
  }
  Command& json() { return option("--json", o_.reports.json, "FILE", "Write JSON"); }
  Command& html() {
    return option("--html", o_.reports.html, "FILE", "Write a self-contained page");
  }
  Command& reports() {
    return json().html().option("--junit", o_.reports.junit, "FILE", "Write JUnit XML");
  }

  Command& known_issues() {
    return option("--known-issues", o_.known_issues, "FILE",
                  "Further known issues; may be repeated")
        .flag("--no-known-issues", o_.no_known_issues, "Ignore all known issues")
        .flag("--strict-xpass", o_.strict_xpass, "Fail if a known issue passes");
  }

  Command& one_test() {
    app_.add_flag("--one-test", o_.is_one_test)->group("");
    return *this;
  }

  Command& measurements() {
    return flag("--measurements", o_.measurements, "Print the errors as CTest measurements");
  }

 private:
  CLI::App& app_;
  Options& o_;
};

void declare_commands(CLI::App& app, Options& o, Command::Action& chosen) {
  const auto add = [&](CLI::App& parent, const char* name, Command::Action action,
                       const char* help) {
    return Command(
        *parent.add_subcommand(name, help)->callback([&chosen, action] { chosen = action; }), o);
  };
  add(app, "devices", list_devices, "List the devices, and why a backend has none")
      .devices()
      .json();
  add(app, "ops", list_operations, "List the operations and generators with their parameters")
      .flag("--markdown", o.markdown, "As the manual's tables");
  add(app, "list", list_cases, "Check and expand case files; needs no device").cases();
  add(app, "run", run_cases, "Run cases on devices")
      .cases()
      .devices()
      .seed()
      .repeat()
      .known_issues()
      .out()
      .reports()
      .measurements()
      .one_test()
      .flag("--fail-fast", o.fail_fast, "Stop at the first red result")
      .number("--max-reproducers", o.max_reproducers, 0, 1'000'000,
              "The most failures that leave a folder");
  add(app, "try", try_files, "Show how many digits float and double get right for your matrix")
      .required("OP", o.op, "inverse A, solve A B, gemm A B or gemv A X")
      .required("FILE", o.files, ".mtx, .npy, .csv or .txt")
      .devices()
      .reports();
  add(app, "shrink", shrink_case,
      "Reduce the first failing case to the smallest one that still fails")
      .cases()
      .devices()
      .seed()
      .repeat()
      .out();
  add(app, "bench", bench_cases, "Time the cases that pass")
      .cases()
      .devices()
      .seed()
      .known_issues()
      .json()
      .number("--runs", o.timed_runs, 1, 100'000, "Timed runs of each case");
  add(app, "report", merge_reports, "Merge result files")
      .required("FILE", o.files, "Result files, or folders of them")
      .reports();
  add(app, "compare", compare_runs, "Show what changed; exits with 1 on a regression")
      .required("OLD_NEW", o.files, "The old and the new results: files or folders", 2)
      .json()
      .html();

  CLI::App& ctest = *app.add_subcommand("ctest", "Work with CTest")->require_subcommand(1);
  add(ctest, "init", ctest_init, "Make ctest work in the current folder").paths().out();
  add(ctest, "discover", ctest_discover, "Print the tests as CMake code; called when ctest starts")
      .paths()
      .devices()
      .seed()
      .repeat()
      .known_issues()
      .out()
      .measurements()
      .flag("--large", o.large, "Include the cases labelled large")
      .option("--prefix", o.test_prefix, "TEXT", "Starts every test's name");
  add(ctest, "say", ctest_say, "The body of a test that fails or is skipped")
      .required("MESSAGE", o.message, "Why")
      .flag("--skipped", o.skipped, "Exit with 77")
      .option("--unusable", o.unusable_backend, "B",
              "It names an unusable platform of this backend")
      .out();
  add(ctest, "require-gpu", ctest_require_gpu, "The body of the test that fails unless a GPU ran")
      .out();
  add(ctest, "summary", ctest_summary, "Print the tables; called when ctest ends").out();
}

int run_program(int argc, char** argv) {
  CLI::App app("Checks that a device and its driver compute linear algebra correctly.", "vclcheck");
  app.set_version_flag("--version", "vclcheck " VCLCHECK_VERSION);
  app.require_subcommand(0, 1);
  Options options;
  Command::Action chosen = nullptr;
  declare_commands(app, options, chosen);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(ExitCode::BadInput);
  }
  if (chosen == nullptr) throw InputError("a command is missing\n" + app.help());
  const double timeout = options.devices.timeout_seconds;
  if (!(timeout > 0 && timeout < 1e9))
    throw InputError("--timeout must be a positive number of seconds");
  // Commands with nothing to finish are best ended by the signal itself.
  if (chosen == run_cases || chosen == bench_cases) catch_interruptions();
  fast::keep_freed_memory();
  // For the workers. On a busy machine, OpenMP threads that spin starve each other into timeouts.
  ::setenv("OMP_WAIT_POLICY", "passive", 0);
  const ExitCode code = chosen(options);
  if (!std::cout.flush() && errno != EPIPE)
    throw InputError("the standard output cannot be written");
  return static_cast<int>(code);
}

}  // namespace
}  // namespace vclcheck

int main(int argc, char** argv) {
  auto code = static_cast<int>(vclcheck::ExitCode::BadInput);
  try {
    vclcheck::occupy_standard_descriptors();
    code = vclcheck::run_program(argc, argv);
  } catch (const std::exception& error) {
    vclcheck::complain(error.what());
  }
  vclcheck::leave_if_interrupted();
  return code;
}
