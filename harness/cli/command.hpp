#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "harness/base/disk.hpp"
#include "harness/tools/commands.hpp"
#include "protocol/device_id.hpp"

namespace vclcheck {

/// Decimal digits only: the parser would take -1 for a huge number, and 010 for 8.
inline std::uint64_t whole_number(const std::string& flag, std::string_view text,
                                  std::uint64_t lowest, std::uint64_t highest) {
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(text.begin(), text.end(), value);
  if (parsed.ec != std::errc() || parsed.ptr != text.end() || value < lowest || value > highest) {
    throw InputError(
        fmt::format("{}: '{}' is no whole number from {} to {}", flag, text, lowest, highest));
  }
  return value;
}

inline Shard shard_from(std::string_view text) {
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

  /// Each line is what follows `vclcheck`.
  Command& examples(std::initializer_list<const char*> lines, const char* exit_codes = "") {
    app_.footer(fmt::format("Examples:\n  vclcheck {}{}{}", fmt::join(lines, "\n  vclcheck "),
                            *exit_codes != 0 ? "\n\nExit codes: " : "", exit_codes));
    return *this;
  }

  Command& names(const std::string& name, std::vector<std::string>& value,
                 const std::string& help) {
    app_.add_option(name, value, help)->type_name("");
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
            "Split the cases into N parts, and take only part I, counted from 1")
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

  Command& targets(TargetSelection& s, std::string_view default_library = kDefaultLibrary) {
    option("--library", s.libraries, "L",
           fmt::format("{}; may be repeated (default {})", library_usage(), default_library));
    option("--on", s.machines, "WHERE",
           "The machine: here, ssh://[USER@]HOST[:PORT], adb://SERIAL or FILE.host.toml; may be "
           "repeated (default here)");
    option("--backend", s.backends, "B", "Only this kind of device; may be repeated");
    option("--device", s.globs, "GLOB", "Only devices whose id or name matches; may be repeated");
    option("--require", s.required, "WHAT",
           "Fail unless this is there: a device for that backend or library; `gpu`, a GPU on each "
           "required backend and a driver for every GPU; `f64`, double precision on every device");
    option("--allow-unusable", s.allowed_unusable, "GLOB",
           "Do not fail for an unusable driver or card whose name matches; may be repeated");
    app_.get_option("--allow-unusable")->delimiter(',')->envname("VCLCHECK_ALLOW_UNUSABLE");
    option("--expect-devices", s.expected, "[BACKEND=]N", "Fail if there are fewer devices");
    seconds("--timeout", s.timeout_seconds,
            "How long one case may take on the device, with compiling its kernels");
    app_.get_option("--backend")
        ->check(CLI::IsMember(std::vector<std::string>(kBackends.begin(), kBackends.end())));
    return with_commas("--backend").with_commas("--require").with_commas("--expect-devices");
  }

  Command& seed(std::uint64_t& value) {
    return number("--seed", value, 0, UINT64_MAX, "Seed of the generated inputs");
  }
  Command& repeat(std::size_t& value) {
    return number("--repeat", value, 1, 1'000'000,
                  "Runs of each case, to find intermittent faults. They must give the same bits, "
                  "unless the library declares that its order of summation varies");
  }
  Command& workers(std::size_t& value) {
    return number("--workers", value, 0, 16,
                  "How many cases a GPU gets at a time; 0 chooses by the cores and the card");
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
    return option("--known-issues", o.files, "FILE",
                  "More recorded defects, whose cases count as xfail; may be repeated. The word "
                  "`shipped` lets the shipped ones excuse your own cases too")
        .flag("--no-known-issues", o.ignored, "Let recorded defects fail like any other")
        .flag("--strict-xpass", o.strict_xpass, "Fail if a recorded defect does not show");
  }

  Command& plan(PlanOptions& o) {
    return targets(o.targets).seed(o.seed).repeat(o.repeat).known_issues(o.known_issues);
  }

  Command& details(bool& value) {
    return flag("--details", value, "A row for each operation, also when all is well");
  }

  Command& measurements(bool& value) {
    return flag("--measurements", value, "Print the errors as CTest measurements");
  }

 private:
  CLI::App& app_;
};

}  // namespace vclcheck
