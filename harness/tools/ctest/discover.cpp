// `ctest discover`: the tests as CMake code, for ctest_scripts/discover.cmake.

#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/console.hpp"
#include "harness/base/disk.hpp"
#include "harness/base/installation.hpp"
#include "harness/engine/admission.hpp"
#include "harness/results/caveats.hpp"
#include "harness/results/result_json.hpp"
#include "harness/targets/pci_cards.hpp"
#include "harness/tools/commands.hpp"
#include "harness/tools/fitting/made_cases.hpp"
#include "protocol/device_id.hpp"
#include "reference/fast/parallel.hpp"

namespace vclcheck {
namespace {

using Strings = std::vector<std::string>;
using Labels = std::set<std::string>;

/// Every test requires it, so CTest adds its cleanup test to whatever is selected.
constexpr const char* kFixture = "vclcheck-run";
constexpr const char* kLabelOfAll = "vclcheck";
constexpr const char* kLarge = "large";

/// CTest splits labels at semicolons and brackets, and `-L BACKEND` must match only that backend.
std::string ctest_label(std::string text) {
  std::replace_if(text.begin(), text.end(), boost::is_any_of(";[]\\\n"), '-');
  return without_backend_names(text);
}

/// A processor has none: who selects a vendor means its cards.
std::string vendor_label(const DeviceInfo& device) {
  if (device.is_cpu) return "";
  if (const Vendor* vendor = vendor_named_in(device.vendor)) return vendor->label;
  return boost::icontains(device.vendor, "mesa") ? "mesa" : ctest_label(slug(device.vendor));
}

class TestList {
 public:
  TestList(const CtestDiscoverOptions& options, const std::vector<LibraryChoice>& libraries)
      : options_(options), libraries_(libraries) {}

  void add_run(const CaseFile& file, const std::set<std::string>& file_labels,
               const BoundTarget& target) {
    const PlanOptions& plan = options_.plan;
    const DeviceInfo& device = target.device;
    Strings arguments{"run",
                      "--device",
                      device.id,
                      "--out",
                      options_.out,
                      "--seed",
                      std::to_string(plan.seed),
                      "--timeout",
                      fmt::format("{}", plan.targets.timeout_seconds),
                      "--repeat",
                      std::to_string(plan.repeat),
                      "--workers",
                      std::to_string(plan.workers)};
    const Strings cases = file.path.empty()
                              ? Strings{"--label", kMadeCases}
                              : Strings{fs::absolute(file.path), "--file-id", file.id};
    arguments.insert(arguments.begin() + 1, cases.begin(), cases.end());
    arguments.emplace_back("--one-test");
    const Launcher& machine = *target.launcher;
    if (machine.is_linked()) arguments.insert(arguments.end(), {"--on", machine.where()});
    if (!options_.large) arguments.insert(arguments.end(), {"--exclude-label", kLarge});
    for (const fs::path& path : plan.known_issues.files) {
      arguments.insert(arguments.end(),
                       {"--known-issues", path == kShippedIssues ? path : fs::absolute(path)});
    }
    if (plan.known_issues.ignored) arguments.emplace_back("--no-known-issues");
    if (plan.known_issues.strict_xpass) arguments.emplace_back("--strict-xpass");
    if (options_.measurements) arguments.emplace_back("--measurements");
    Labels labels{device.backend, device.id, vendor_label(device),
                  machine.is_linked() ? ctest_label(machine.host()) : ""};
    for (const std::string& label : file_labels) labels.insert(ctest_label(label));
    if (!target.choice.is_default()) {
      arguments.insert(arguments.end(), {"--library", target.choice.option});
      labels.insert(ctest_label(target.choice.name));
    }
    add(target.name() + "/" + file.id, arguments, labels,
        {"RESOURCE_LOCK", "vclcheck-" + slug(target.card()), "PROCESSORS",
         std::to_string(device.is_cpu && !machine.is_linked() ? fast::core_count() : 1)});
  }

  /// It fails for a library that was named, and has no device on any backend.
  void add_absence(const Absence& absence, const std::vector<AbsentLibrary>& absent) {
    const LibraryChoice& library = absence.library;
    std::optional<Report> remarks;
    for (const AbsentLibrary& each : absent) {
      if (each.library != library.label || each.host != absence.machine->host()) continue;
      remarks.emplace().absent_libraries = {each};
      remarks->problems = {each.text()};
    }
    // The closing test then asks that some case passed there.
    if (!remarks && absence.machine->is_linked())
      remarks.emplace().runs.emplace_back(Run::begin(options_.plan.seed)).machines = {
          absence.machine->host()};
    add_message(absence.text(), absence.why, remarks,
                {absence.backend, library.is_default() ? "" : ctest_label(library.name)});
  }

  void add_obstacle(const Obstacle& obstacle) {
    const Unusable& entry = obstacle.unusable;
    Report remarks;
    remarks.unusable = {entry};
    if (!obstacle.problem.empty()) remarks.problems = {obstacle.problem};
    Labels labels = labels_of_backend(entry.backend);
    if (const Vendor* vendor = vendor_named_in(entry.text())) labels.insert(vendor->label);
    add_message(entry.text(entry.host == host_name() ? "" : "@" + entry.host),
                obstacle.problem.empty() ? entry.message : obstacle.problem, remarks, labels);
  }

  void add_unchecked(const DeviceInfo& device) {
    Labels labels = labels_of_backend(device.backend);
    labels.insert(device.id);
    add_message(unchecked_text(device.id, device.unchecked), device.unchecked, {}, labels);
  }

  /// Without a backend there is one test for each, so that any `-L BACKEND` turns red.
  void add_failure(const std::string& backend, const std::string& name,
                   const std::string& message) {
    Report remarks;
    remarks.problems = {message};
    for (const std::string_view each : kBackends) {
      if (backend.empty() || backend == each)
        add_message(fmt::format("{}: {}", each, name), message, remarks, labels_of_backend(each));
    }
  }

  /// CTest exits with 0 if `-L` selects nothing. So one skipped test takes those of the well-known
  /// labels that no other has, and brings in the closing test.
  void add_spare_labels() {
    Labels labels{kLarge};
    for (const Vendor& vendor : kVendors) labels.insert(vendor.label);
    for (const LibraryChoice& library : choose_libraries({"all"})) {
      if (!library.is_default()) labels.insert(library.name);
    }
    for (const std::string& label : used_labels_) labels.erase(label);
    if (labels.empty()) return;
    add_message("labels that select nothing here",
                fmt::format("no case runs under the labels {}; see `vclcheck devices`, "
                            "VCLCHECK_LIBRARIES and VCLCHECK_LARGE",
                            fmt::join(labels, ", ")),
                {}, labels);
  }

  /// Discovery cannot see what `-L` will select, so this test looks at what has run.
  void add_closing_test(bool requires_gpu, bool has_links) {
    Strings arguments{"ctest", "close", "--out", options_.out};
    if (requires_gpu) arguments.emplace_back("--require-gpu");
    if (has_links) arguments.emplace_back("--each-machine");
    declare(requires_gpu ? "a case passed on a GPU" : "a case passed", arguments,
            {"LABELS", kLabelOfAll, "FIXTURES_CLEANUP", kFixture});
  }

  [[nodiscard]] const std::string& code() const { return code_; }

 private:
  /// What concerns a backend also concerns `-L LIBRARY`, for each library on it.
  [[nodiscard]] Labels labels_of_backend(std::string_view backend) const {
    Labels labels{std::string(backend)};
    for (const LibraryChoice& library : libraries_) {
      for (const WorkerProgram& worker : library.workers) {
        if (worker.backend == backend && !library.is_default())
          labels.insert(ctest_label(library.name));
      }
    }
    return labels;
  }

  /// It fails if the remarks hold a problem. Otherwise it is skipped, and CTest then shows its name
  /// but not its output, so the name says why.
  void add_message(const std::string& name, const std::string& message,
                   const std::optional<Report>& remarks, const Labels& labels) {
    Strings arguments{"ctest", "say", "--out", options_.out};
    if (remarks) arguments.insert(arguments.end(), {"--remarks", report_json(*remarks)});
    arguments.insert(arguments.end(), {"--", message});
    add(name, arguments, labels, {});
  }

  void add(const std::string& name, Strings arguments, Labels labels, Strings properties) {
    labels.erase("");
    labels.insert(kLabelOfAll);
    used_labels_.insert(labels.begin(), labels.end());
    properties.insert(properties.end(), {"LABELS", boost::join(labels, ";"), "SKIP_RETURN_CODE",
                                         "77", "FIXTURES_REQUIRED", kFixture});
    declare(name, std::move(arguments), properties);
  }

  void declare(const std::string& name, Strings arguments, const Strings& properties) {
    const std::string test = cmake_quoted(options_.prefix + printable(name));
    arguments.insert(arguments.begin(), installation::program());
    code_ += fmt::format("add_test({0}{1})\nset_tests_properties({0} PROPERTIES{2})\n", test,
                         cmake_words(arguments), cmake_words(properties));
  }

  const CtestDiscoverOptions& options_;
  const std::vector<LibraryChoice>& libraries_;
  std::string code_;
  Labels used_labels_;
};

/// A shipped file that has nothing for a user's own code would only add a skipped test.
void add_file(TestList& tests, const CaseFile& file, FutureCases read,
              const std::vector<BoundTarget>& targets, const Bindings& own, bool large,
              bool is_shipped) {
  try {
    std::vector<NamedCase> cases = read.get();
    add_fitted_cases(own, cases);
    const std::string folder = fs::canonical(fs::absolute(file.path).parent_path()).filename();
    for (const BoundTarget& target : targets) {
      std::set<std::string> labels;
      const CaseTable* labelled = nullptr;
      for (const NamedCase& named : cases) {
        if (named.table.get() == labelled) continue;
        if ((!large && named.table->labels.count(kLarge) != 0) || is_left_out(named, target))
          continue;
        if (is_shipped && !target.binding->is_meant_for(named.content)) continue;
        labelled = named.table.get();
        labels.insert(folder);
        labels.insert(named.table->labels.begin(), named.table->labels.end());
      }
      if (!labels.empty()) tests.add_run(file, labels, target);
    }
  } catch (const InputError& error) {
    tests.add_failure("", "bad file " + file.id, error.what());
  }
}

void add_made(TestList& tests, const std::vector<BoundTarget>& targets) {
  for (const BoundTarget& target : targets) {
    if (target.binding->own_operations().empty()) continue;
    const std::vector<NamedCase> cases =
        select_cases_for({}, {{target.choice.option}, {}, {}, {}, {}}).cases;
    const auto is_made_for_it = [&](const NamedCase& named) {
      return named.table->file.id == kMadeCases && !is_left_out(named, target);
    };
    if (std::any_of(cases.begin(), cases.end(), is_made_for_it))
      tests.add_run({"", kMadeCases}, {kMadeCases}, target);
  }
}

std::vector<LibraryChoice> libraries_to_test(const CtestDiscoverOptions& options) {
  Strings names = options.plan.targets.libraries;
  if (names.empty()) names.emplace_back(kDefaultLibrary);
  names.insert(names.end(), options.further_libraries.begin(), options.further_libraries.end());
  return choose_libraries(names);
}

TargetSelection selection_to_test(const CtestDiscoverOptions& options) {
  TargetSelection selection = options.plan.targets;
  const char* typed_in = std::getenv("PWD");
  for (const std::string& listed : options.further_machines) {
    const std::string where = boost::trim_copy(listed);
    // ctest has left the folder in which it was called.
    const fs::path file = fs::path(typed_in != nullptr ? typed_in : "") / where;
    selection.machines.push_back(is_host_file(where) && fs::exists(file) ? file.string() : where);
  }
  return selection;
}

}  // namespace

ExitCode ctest_discover(const CtestDiscoverOptions& options) {
  const std::vector<LibraryChoice> libraries = libraries_to_test(options);
  const Discovery found = discover_targets(libraries, selection_to_test(options));
  TestList tests(options, libraries);
  for (const Absence& absence : found.absences) tests.add_absence(absence, found.absent_libraries);
  for (const Obstacle& obstacle : found.obstacles) tests.add_obstacle(obstacle);
  for (const DeviceInfo& device : found.devices()) {
    if (!device.unchecked.empty()) tests.add_unchecked(device);
  }
  for (const DeviceProblem& problem : found.problems) {
    tests.add_failure(problem.backend, problem.message.substr(0, problem.message.find('\n')),
                      problem.message);
  }
  const std::vector<fs::path>& paths = options.paths;
  const Bindings own = own_bindings(libraries);
  const std::vector<CaseFile> files =
      find_case_files(paths.empty() ? std::vector{installation::cases()} : paths);
  std::vector<FutureCases> read = read_each(files, paths.empty());
  for (std::size_t i = 0; i < files.size(); ++i)
    add_file(tests, files[i], std::move(read[i]), found.targets, own, options.large, paths.empty());
  if (paths.empty()) add_made(tests, found.targets);
  tests.add_spare_labels();
  tests.add_closing_test(contains(options.plan.targets.required, "gpu"), !found.hosts.empty());
  std::cout << tests.code();
  return ExitCode::Ok;
}

}  // namespace vclcheck
