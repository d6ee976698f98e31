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
  explicit Command(CLI::App& app) : app_(app) {}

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

  Command& seconds(const std::string& name, double& value, const std::string& help) {
    const auto store = [name, &value](double given) {
      if (!(given > 0 && given < 1e9))
        throw InputError(name + " must be a positive number of seconds");
      value = given;
    };
    app_.add_option_function<double>(name, store, fmt::format("{} (default {})", help, value))
        ->type_name("SECONDS");
    return *this;
  }

  template <typename T>
  Command& required(const std::string& name, T& value, const std::string& help, int count = 0) {
    CLI::Option* positional = app_.add_option(name, value, help)->required()->type_name("");
    if (count > 0) positional->expected(count);
    return *this;
  }

  Command& hidden(const std::string& name) {
    app_.get_option(name)->group("");
    return *this;
  }

  Command& with_commas(const std::string& name) {
    app_.get_option(name)->delimiter(',');
    return *this;
  }

  Command& paths(std::vector<fs::path>& value) {
    app_.add_option(
            "PATH", value,
            "Case files or folders; without any, the shipped cases less those labelled large")
        ->type_name("");
    return *this;
  }

  Command& cases(CaseSelection& s) {
    app_.add_option_function<std::string>(
            "--shard", [&s](const std::string& text) { s.shard = shard_from(text); },
            "Only part I of N, counted from 1")
        ->type_name("I/N");
    option("--file-id", s.file_id, "ID", "").hidden("--file-id");
    return paths(s.paths)
        .option("--filter", s.filters, "GLOB", "Only cases whose id matches; may be repeated")
        .option("--label", s.labels, "L", "Only cases with this label; may be repeated")
        .option("--exclude-label", s.excluded_labels, "L", "No cases with this label");
  }

  Command& file_case(FileCaseOptions& o, const std::string& operations) {
    required("OP", o.op, operations);
    required("FILE", o.files, "The operands' files; keys follow commas, as in a.csv,header=false");
    return option("--set", o.settings, "KEY=VALUE",
                  "A key of the case, such as symmetrize=true; may be repeated");
  }

  Command& targets(TargetSelection& s) {
    option("--library", s.libraries, "L",
           fmt::format("{}; may be repeated (default {})", library_usage(), kDefaultLibrary));
    option("--backend", s.backends, "B", "Only this backend; may be repeated");
    option("--device", s.globs, "GLOB", "Only devices whose id or name matches; may be repeated");
    option(
        "--require", s.required, "WHAT",
        "A backend or library: fail if it has no device. gpu: if all devices, or all of a required "
        "backend, are CPUs. f64: if a device lacks fp64");
    option("--expect-devices", s.expected, "[BACKEND=]N", "Fail if there are fewer devices");
    seconds("--timeout", s.timeout_seconds, "For one case on the device, with kernel compilation");
    app_.get_option("--backend")
        ->check(CLI::IsMember(std::vector<std::string>(kBackends.begin(), kBackends.end())));
    return with_commas("--backend").with_commas("--require").with_commas("--expect-devices");
  }

  Command& seed(std::uint64_t& value) {
    return number("--seed", value, 0, UINT64_MAX, "Seed of the generated inputs");
  }
  Command& repeat(std::size_t& value) {
    return number("--repeat", value, 1, 1'000'000,
                  "Runs of each case, to find intermittent faults");
  }
  Command& out(fs::path& value) {
    return option("--out", value, "DIR",
                  fmt::format("Where results and reproducers go (default {})", value.string()));
  }
  Command& json(ReportFiles& files) { return option("--json", files.json, "FILE", "Write JSON"); }
  Command& html(ReportFiles& files) {
    return option("--html", files.html, "FILE", "Write a self-contained page");
  }
  Command& reports(ReportFiles& files) {
    return json(files).html(files).option("--junit", files.junit, "FILE", "Write JUnit XML");
  }

  Command& baseline(ReportFiles& files) {
    return option("--write-known-issues", files.known_issues, "FILE",
                  "Write known issues that cover exactly the red results");
  }

  Command& known_issues(KnownIssueOptions& o) {
    return option("--known-issues", o.files, "FILE", "Further known issues; may be repeated")
        .flag("--no-known-issues", o.ignored, "Ignore all known issues")
        .flag("--strict-xpass", o.strict_xpass, "Fail if a known issue passes");
  }

  Command& plan(PlanOptions& o) {
    return targets(o.targets).seed(o.seed).repeat(o.repeat).known_issues(o.known_issues);
  }

  Command& measurements(bool& value) {
    return flag("--measurements", value, "Print the errors as CTest measurements");
  }

 private:
  CLI::App& app_;
};

using Action = std::function<ExitCode()>;

/// Adds commands to `parent`. The one that the command line names ends up in `chosen`.
struct Commands {
  CLI::App& parent;
  Action& chosen;

  /// `declare` binds the command's options to their members.
  template <typename Options, typename Declare>
  void add(const char* name, ExitCode (*act)(const Options&), const char* help,
           Declare declare) const {
    const auto options = std::make_shared<Options>();
    Command command(*parent.add_subcommand(name, help)->callback([&action = chosen, act, options] {
      action = [act, options] { return act(*options); };
    }));
    declare(command, *options);
  }
};

void declare_commands(const Commands& commands) {
  commands.add("devices", list_devices, "List the devices, and why a backend or library has none",
               [](Command& c, DevicesOptions& o) { c.targets(o.targets).json(o.reports); });
  commands.add("ops", list_operations, "List the operations and generators with their parameters",
               [](Command& c, OpsOptions& o) {
                 c.flag("--markdown", o.markdown, "As the manual's tables");
               });
  commands.add("list", list_cases, "Check and expand case files; needs no device",
               [](Command& c, CaseSelection& o) { c.cases(o); });
  commands.add("run", run_cases, "Run cases on devices", [](Command& c, RunOptions& o) {
    c.cases(o.cases).plan(o.plan).out(o.out).reports(o.reports).measurements(o.measurements);
    c.flag("--one-test", o.is_one_test, "").hidden("--one-test");
    c.flag("--fail-fast", o.fail_fast, "Stop at the first red result");
    c.number("--max-failures", o.max_failures, 1, 1'000'000, "Stop after so many red results");
    c.baseline(o.reports);
    c.number("--max-reproducers", o.max_reproducers, 0, 1'000'000,
             "The most failures that leave a folder");
  });
  commands.add("try", try_files, "Show how many digits float and double get right for your matrix",
               [](Command& c, TryOptions& o) {
                 c.file_case(o.given, "inverse A, solve A B, gemm A B or gemv A X");
                 c.targets(o.targets).reports(o.reports);
               });
  commands.add("judge", judge_result, "Check a result that was computed elsewhere",
               [](Command& c, JudgeOptions& o) {
                 c.file_case(o.given, "An operation that `vclcheck ops` lists");
                 c.required("--result", o.result, "The file with the result");
                 c.option("--type", o.type, "T",
                          "The type that it was computed in (default: that of the files)");
                 c.reports(o.reports);
               });
  commands.add("shrink", shrink_case,
               "Reduce the first failing case to the smallest one that still fails",
               [](Command& c, ShrinkOptions& o) {
                 c.cases(o.cases).targets(o.plan.targets).seed(o.plan.seed);
                 c.repeat(o.plan.repeat).out(o.out);
               });
  commands.add("explain", explain_failure,
               "Find the kernel behind a failure and who is to blame, and write a bug report",
               [](Command& c, ExplainOptions& o) {
                 c.cases(o.cases).plan(o.plan).out(o.out).json(o.reports);
                 c.option("--witness", o.witnesses, "GLOB",
                          "Compare with these devices only; may be repeated");
               });
  commands.add(
      "hunt", hunt_defects, "Run random cases, and write a small case file for each new failure",
      [](Command& c, HuntOptions& o) {
        c.option("--op", o.ops, "OP", "Only this operation; may be repeated").with_commas("--op");
        c.seconds("--duration", o.seconds, "How long to draw cases");
        c.number("--cases", o.most_cases, 1, 10'000'000,
                 "The most cases for each device and library");
        c.flag("--keep-all", o.keeps_all, "Write every failure as it is, without shrinking");
        c.plan(o.plan).out(o.out).reports(o.reports);
      });
  commands.add("bench", bench_cases, "Time the cases that pass", [](Command& c, BenchOptions& o) {
    c.cases(o.cases).targets(o.plan.targets).seed(o.plan.seed).known_issues(o.plan.known_issues);
    c.json(o.reports).html(o.reports);
    c.number("--runs", o.timed_runs, 1, 100'000, "Timed runs of each case");
  });
  commands.add("report", merge_reports, "Merge result files", [](Command& c, ReportOptions& o) {
    c.required("FILE", o.files, "Result files, or folders of them").reports(o.reports);
    c.option("--known-issues", o.known_issues, "FILE", "Apply these known issues; may be repeated");
    c.baseline(o.reports);
  });
  commands.add("compare", compare_runs, "Show what changed; exits with 1 on a regression",
               [](Command& c, ReportOptions& o) {
                 c.required("OLD_NEW", o.files, "The old and the new results: files or folders", 2);
                 c.json(o.reports).html(o.reports);
               });
}

void declare_ctest_commands(const Commands& commands) {
  commands.add("init", ctest_init, "Make ctest work in the current folder",
               [](Command& c, CtestInitOptions& o) { c.paths(o.paths).out(o.out); });
  commands.add(
      "discover", ctest_discover, "Print the tests as CMake code; called when ctest starts",
      [](Command& c, CtestDiscoverOptions& o) {
        c.paths(o.paths).plan(o.plan).out(o.out).measurements(o.measurements);
        c.option("--libraries", o.further_libraries, "L,...", "Add the tests of these libraries")
            .with_commas("--libraries");
        c.flag("--large", o.large, "Include the cases labelled large");
        c.option("--prefix", o.prefix, "TEXT", "Starts every test's name");
      });
  commands.add(
      "say", ctest_say, "The body of a test that fails or is skipped",
      [](Command& c, CtestSayOptions& o) {
        c.required("MESSAGE", o.message, "Why").flag("--skipped", o.skipped, "Exit with 77");
        c.option("--unusable", o.unusable_backend, "B",
                 "It names an unusable platform of this backend");
        c.option("--absent", o.absent_library, "L", "It says why this library cannot run");
        c.out(o.out);
      });
  const auto only_out = [](Command& c, CtestEndOptions& o) { c.out(o.out); };
  commands.add("require-gpu", ctest_require_gpu, "The body of the test that fails unless a GPU ran",
               only_out);
  commands.add("summary", ctest_summary, "Print the tables; called when ctest ends", only_out);
}

int run_program(int argc, char** argv) {
  CLI::App app("Checks that a device and its driver compute linear algebra correctly.", "vclcheck");
  app.set_version_flag("--version", "vclcheck " VCLCHECK_VERSION);
  app.require_subcommand(0, 1);
  Action chosen;
  declare_commands({app, chosen});
  declare_ctest_commands(
      {*app.add_subcommand("ctest", "Work with CTest")->require_subcommand(1), chosen});
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(ExitCode::BadInput);
  }
  if (chosen == nullptr) throw InputError("a command is missing\n" + app.help());
  // Commands with nothing to finish are best ended by the signal itself.
  if (app.got_subcommand("run") || app.got_subcommand("bench") || app.got_subcommand("hunt"))
    catch_interruptions();
  fast::keep_freed_memory();
  // For the workers. On a busy machine, OpenMP threads that spin starve each other into timeouts.
  ::setenv("OMP_WAIT_POLICY", "passive", 0);
  const ExitCode code = chosen();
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
