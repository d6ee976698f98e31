// What ctest_scripts/discover.cmake calls when ctest starts and ends.

#include <boost/algorithm/string.hpp>

#include "harness/commands/commands.hpp"
#include "harness/results/caveats.hpp"
#include "harness/results/merging.hpp"
#include "harness/results/result_files.hpp"
#include "harness/support/console.hpp"
#include "harness/support/disk.hpp"
#include "harness/support/installation.hpp"
#include "protocol/device_id.hpp"
#include "reference/fast/parallel.hpp"

namespace vclcheck {
namespace {

using Strings = std::vector<std::string>;

/// Every test requires it, so CTest adds its cleanup test to whatever is selected.
constexpr const char* kFixture = "vclcheck-run";

std::string cmake_words(const Strings& words) {
  std::string text;
  for (const std::string& word : words) text += " " + cmake_quoted(word);
  return text;
}

/// CTest splits labels at semicolons and brackets, and `-L BACKEND` must match only that backend.
std::string ctest_label(std::string text) {
  std::replace_if(text.begin(), text.end(), boost::is_any_of(";[]\\\n"), '-');
  return without_backend_names(text);
}

std::string vendor_label(const DeviceInfo& device) {
  for (const auto& [word, label] : {std::pair{"nvidia", "nvidia"},
                                    {"intel", "intel"},
                                    {"amd", "amd"},
                                    {"advanced micro", "amd"},
                                    {"mesa", "mesa"}}) {
    if (boost::icontains(device.vendor, word)) return label;
  }
  return ctest_label(slug(device.vendor));
}

class TestList {
 public:
  explicit TestList(const Options& options) : options_(options) {}

  void add_run(const CaseFile& file, std::set<std::string> labels, const DeviceInfo& device) {
    Strings arguments{"run",       fs::absolute(file.path),
                      "--file-id", file.id,
                      "--device",  device.id,
                      "--out",     options_.out,
                      "--seed",    std::to_string(options_.seed),
                      "--timeout", fmt::format("{}", options_.devices.timeout_seconds),
                      "--repeat",  std::to_string(options_.repeat)};
    arguments.emplace_back("--one-test");
    if (!options_.large) arguments.insert(arguments.end(), {"--exclude-label", "large"});
    for (const fs::path& path : options_.known_issues)
      arguments.insert(arguments.end(), {"--known-issues", fs::absolute(path)});
    if (options_.no_known_issues) arguments.emplace_back("--no-known-issues");
    if (options_.strict_xpass) arguments.emplace_back("--strict-xpass");
    if (options_.measurements) arguments.emplace_back("--measurements");
    labels.insert({device.backend, device.id, vendor_label(device)});
    add(device.id + "/" + file.id, arguments,
        {"LABELS", boost::join(labels, ";"), "RESOURCE_LOCK", "vclcheck-" + slug(card_of(device)),
         "PROCESSORS", std::to_string(device.is_cpu ? fast::core_count() : 1)});
  }

  /// CTest shows a skipped test's name but not its output, so the name says why.
  void add_absence(const std::string& backend, const std::string& why) {
    add(fmt::format("{}: no device: {}", backend, why), {"ctest", "say", "--skipped", "--", why},
        {"LABELS", backend});
  }

  void add_unusable(const Unusable& entry) {
    add(unusable_text(entry.backend, entry.message),
        {"ctest", "say", "--out", options_.out, "--skipped", "--unusable", entry.backend, "--",
         entry.message},
        {"LABELS", entry.backend});
  }

  void add_unchecked(const DeviceInfo& device) {
    add(unchecked_text(device.id, device.unchecked),
        {"ctest", "say", "--skipped", "--", device.unchecked},
        {"LABELS", device.backend + ";" + device.id});
  }

  /// Discovery cannot see what `-L` will select, so this test looks at what has run.
  void add_gpu_requirement() {
    declare("a GPU is required", {"ctest", "require-gpu", "--out", options_.out},
            {"FIXTURES_CLEANUP", kFixture});
  }

  /// Without a backend there is one test for each, so that any `-L BACKEND` turns red.
  void add_failure(const std::string& backend, const std::string& name,
                   const std::string& message) {
    for (const std::string_view each : kBackends) {
      if (!backend.empty() && backend != each) continue;
      add(fmt::format("{}: {}", each, name), {"ctest", "say", "--out", options_.out, "--", message},
          {"LABELS", std::string(each)});
    }
  }

  [[nodiscard]] const std::string& code() const { return code_; }

 private:
  void add(const std::string& name, Strings arguments, Strings properties) {
    properties.insert(properties.end(), {"SKIP_RETURN_CODE", "77", "FIXTURES_REQUIRED", kFixture});
    declare(name, std::move(arguments), properties);
  }

  void declare(const std::string& name, Strings arguments, const Strings& properties) {
    const std::string test = cmake_quoted(options_.test_prefix + printable(name));
    arguments.insert(arguments.begin(), installation::program());
    code_ += fmt::format("add_test({0}{1})\nset_tests_properties({0} PROPERTIES{2})\n", test,
                         cmake_words(arguments), cmake_words(properties));
  }

  const Options& options_;
  std::string code_;
};

void add_file(TestList& tests, const CaseFile& file, const std::vector<DeviceInfo>& devices,
              bool large) {
  try {
    std::set<std::string> labels;
    for (const NamedCase& named : read_cases(file)) {
      if (!large && named.table->labels.count("large") != 0) continue;
      labels.insert(ctest_label(fs::canonical(fs::absolute(file.path).parent_path()).filename()));
      for (const std::string& label : named.table->labels) labels.insert(ctest_label(label));
    }
    for (const DeviceInfo& device : devices) {
      if (!labels.empty()) tests.add_run(file, labels, device);
    }
  } catch (const InputError& error) {
    tests.add_failure("", "bad file " + file.id, error.what());
  }
}

/// Leaves a journal without results, through which the closing summary learns of `remarks`.
void leave_for_summary(const Report& remarks, const fs::path& out) {
  Journal(make_unique_folder(out, "note"), remarks).finish(remarks);
}

ExitCode fail_test(const std::string& problem, const fs::path& out) {
  say("{}\n", problem);
  Report remarks;
  remarks.problems = {problem};
  leave_for_summary(remarks, out);
  return ExitCode::Red;
}

}  // namespace

ExitCode ctest_discover(const Options& options) {
  TestList tests(options);
  const Discovery found = discover_devices(options.devices);
  for (const auto& [backend, why] : found.absences) tests.add_absence(backend, why);
  for (const Unusable& entry : found.unusable) tests.add_unusable(entry);
  for (const DeviceInfo& device : found.devices) {
    if (!device.unchecked.empty()) tests.add_unchecked(device);
  }
  // A machine without any GPU already has that among its problems.
  if (contains(options.devices.required, "gpu") && !lack_of_gpu(found.devices, {}, ""))
    tests.add_gpu_requirement();
  for (const DeviceProblem& problem : found.problems) {
    tests.add_failure(problem.backend, problem.message.substr(0, problem.message.find('\n')),
                      problem.message);
  }
  const std::vector<fs::path>& paths = options.cases.paths;
  for (const CaseFile& file :
       find_case_files(paths.empty() ? std::vector{installation::cases()} : paths)) {
    add_file(tests, file, found.devices, options.large);
  }
  std::cout << tests.code();
  return ExitCode::Ok;
}

ExitCode ctest_say(const Options& options) {
  if (!options.skipped) return fail_test(options.message, options.out);
  say("{}\n", options.message);
  if (!options.unusable_backend.empty()) {
    Report remarks;
    remarks.unusable = {{host_name(), options.unusable_backend, options.message}};
    leave_for_summary(remarks, options.out);
  }
  return ExitCode::NothingChecked;
}

ExitCode ctest_require_gpu(const Options& options) {
  const Report report =
      fs::exists(options.out) ? merge_result_files({options.out}).report : Report();
  std::vector<DeviceInfo> devices;
  devices.reserve(report.devices.size());
  for (const Device& device : report.devices) devices.push_back(device.info);
  const std::optional<std::string> lack = lack_of_gpu(devices, report.unusable, "");
  return lack ? fail_test(*lack, options.out) : ExitCode::Ok;
}

ExitCode ctest_summary(const Options& options) {
  const fs::path latest = options.out.parent_path();
  Options merging;
  merging.files = {options.out};
  merging.reports = {latest / "results.json", latest / "junit.xml", latest / "report.html"};
  merge_reports(merging);
  say("Report: {}\n", merging.reports.html.string());
  return ExitCode::Ok;
}

ExitCode ctest_init(const Options& options) {
  constexpr const char* kMark = "# Written by `vclcheck ctest init`.\n";
  const fs::path scripts = installation::data() / "ctest_scripts";
  Strings arguments{installation::program(), fs::absolute(options.out)};
  if (!options.cases.paths.empty()) {
    for (const CaseFile& file : find_case_files(options.cases.paths)) read_cases(file);
  }
  for (const fs::path& path : options.cases.paths) arguments.push_back(fs::absolute(path));
  const std::map<fs::path, std::string> files{
      {"CTestTestfile.cmake",
       fmt::format("{}include({})\nvclcheck_discover({})\n", kMark,
                   cmake_quoted(scripts / "discover.cmake"), cmake_words(arguments))},
      {"CTestCustom.cmake",
       fmt::format("{}include({})\n", kMark, cmake_quoted(scripts / "summary.cmake"))}};
  for (const auto& entry : files) {
    if (fs::exists(entry.first) && !boost::starts_with(read_file(entry.first, 1U << 30U), kMark)) {
      throw InputError(entry.first, 0, "belongs to something else; use an empty folder");
    }
  }
  for (const auto& [path, content] : files) write_file(path, content);
  say("This folder is ready for ctest, as in: ctest -L opencl\n");
  return ExitCode::Ok;
}

}  // namespace vclcheck
