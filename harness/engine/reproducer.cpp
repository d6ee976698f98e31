#include "harness/engine/reproducer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/disk.hpp"
#include "harness/base/installation.hpp"
#include "harness/base/interruptible.hpp"
#include "harness/base/private_text.hpp"
#include "harness/base/text.hpp"
#include "harness/engine/reproducer_origin.hpp"
#include "harness/findings/excuses.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/results/publishing.hpp"
#include "harness/suite/case_writer.hpp"
#include "protocol/link.hpp"

namespace vclcheck {
namespace {

constexpr const char* kReadme = R"({warning}{status} {id}
{reason}

Device:   {device} ({name}, {vendor})
Driver:   {driver}
{title:<9} {library}
vclcheck: {version}, seed {seed}

To run it again on any machine, in this folder:
  vclcheck run case.toml{option} --backend {backend} --no-known-issues{repeats}
If the device is in another machine, add the same --on as before.
To reduce it, and to replace given values by generated ones where the failure allows:
  vclcheck shrink case.toml{option} --device {device}
To replay it in the worker alone, under gdb, compute-sanitizer or Oclgrind:
  PREFIX/libexec/vclcheck/vclcheck-worker-{worker} replay {device} request.bin{words}

case.toml holds or names the exact inputs. If the device answered, its result is actual.npy, and
the right one is expected.npy. driver-output.txt holds what the driver printed, if anything.
Where a path begins with "...", put in the folder that has that file on your machine. A path
names code that will run, so first make sure that you trust it.
)";

/// With a space before it; nothing for the default.
std::string library_argument(const LibraryChoice& choice) {
  return choice.is_default() ? "" : " --library " + shell_quoted(choice.option);
}

std::string machine_argument(const Launcher& launcher) {
  return launcher.is_linked() ? " --on " + shell_quoted(launcher.where()) : "";
}

std::string repeat_arguments(const Examination& examination) {
  if (examination.result.status != Status::Flaky) return "";
  return examination.trial.keeps_outputs ? " --repeat 100 --same-bits" : " --repeat 100";
}

/// The choice as it holds in `folder`, on any machine.
LibraryChoice carried_into(const fs::path& folder, LibraryChoice choice) {
  if (choice.portable_file.empty()) {
    choice.option = without_paths(choice.option, {folder});
    for (std::string& word : choice.words) word = without_paths(word, {folder});
    return choice;
  }
  write_file(folder / choice.portable_file, fmt::format("{}\n", fmt::join(choice.words, "\n")));
  choice.option = choice.name + "=" + choice.portable_file;
  return choice;
}

/// What follows request.bin in a replay: the library's settings, or the user's code.
std::string replay_words(const fs::path& folder, const Request& request,
                         const LibraryChoice& carried) {
  if (request.program) return " COMMAND...";
  std::vector<std::string> words = carried.words;
  if (const std::optional<KernelRun>& launch = request.kernel) {
    words = {without_paths((fs::path(launch->folder) / launch->source_name).string(), {folder})};
    if (!launch->options.empty()) words.push_back(without_paths(launch->options, {folder}));
  }
  std::string text;
  for (const std::string& word : words) text += " " + shell_quoted(word);
  return text;
}

/// Whoever replays it names the code, so the request neither holds any nor says where it lies.
Request without_code(Request request) {
  if (std::optional<KernelRun>& launch = request.kernel)
    launch->folder = launch->source_name = launch->source = launch->options = "";
  if (std::optional<ProgramRun>& program = request.program) {
    program->folder.clear();
    program->command.clear();
  }
  return request;
}

void write_request(const fs::path& path, const Request& request) {
  write_file(path,
             request.kernel || request.program ? encoded(without_code(request)) : encoded(request));
}

void write_outputs(const fs::path& folder, const Examination& examination,
                   const std::string& host) {
  const std::optional<Verdict>& verdict = examination.attempt.verdict;
  if (verdict) write_file(folder / "actual.npy", npy_content(verdict->actual));
  const WideMatrix reference = reference_of(examination.trial.problem->checks.front());
  write_file(folder / "expected.npy",
             npy_content(verdict ? verdict->expected
                                 : rounded(reference, ScalarType::F64,
                                           Extent::matrix(reference.size1(), reference.size2()))));
  if (!examination.result.diagnosis.output.empty())
    write_file(folder / "driver-output.txt", published(examination.result.diagnosis.output, host));
}

/// The words that select the case again. A shipped one needs no path, on any machine.
std::string case_arguments(const NamedCase& named) {
  const CaseFile& file = named.table->file;
  if (is_library_file(file.path)) return "--filter " + shell_quoted(named.id);
  const fs::path path = fs::weakly_canonical(fs::absolute(file.path));
  // A file's id can depend on the other files of a run.
  const std::string in_file = named.id.substr(file.id.size());
  if (!fs::exists(path) || !lies_in(path, fs::weakly_canonical(installation::cases())))
    return fmt::format("{} --filter {}", shell_quoted(path), shell_quoted("*" + in_file));
  return fmt::format("--filter {}{}", shell_quoted(find_case_files({path}).at(0).id + in_file),
                     named.table->labels.count("large") != 0 ? " --label large" : "");
}

}  // namespace

ValueSource source_of_values(const Case& variant, ValueSource original) {
  const bool gives_values =
      variant.expect || std::any_of(variant.sources.begin(), variant.sources.end(), [](auto& each) {
        return std::holds_alternative<Literal>(each.second);
      });
  return gives_values ? original : ValueSource::Generated;
}

ValueSource source_of_values(const NamedCase& named, const Result& result) {
  if (is_ours(*named.table)) return ValueSource::Generated;
  const std::optional<ReproducerOrigin> origin = origin_of(named.table->file);
  const bool were_generated = origin && !named.content.expect && !result.input_hash.empty() &&
                              origin->generated_inputs == result.input_hash;
  return were_generated ? ValueSource::Generated
                        : source_of_values(named.content, ValueSource::User);
}

std::string privacy_warning(ValueSource values) {
  return values == ValueSource::User ? std::string(kOwnValuesWarning) + '\n' : "";
}

void write_reproducer(const fs::path& folder, const PreparedCase& prepared,
                      const Examination& examination, const BoundTarget& target,
                      ValueSource values) {
  const NamedCase& named = prepared.named();
  const Inputs inputs =
      interruptibly("saving " + named.id,
                    [c = named.content, seed = prepared.seed()] { return make_inputs(c, seed); });
  std::error_code reported_by_the_first_write;
  fs::create_directories(folder, reported_by_the_first_write);
  const Result& result = examination.result;
  const Request& request = *examination.trial.request;
  const LibraryChoice carried = carried_into(folder, target.choice);
  TestedTarget tested = published(TestedTarget::of(target));
  if (!carried.portable_file.empty()) tested.setting = carried.portable_file;
  const DeviceInfo& info = tested.device;

  // The record comes first, so that no case is ever left without its library.
  const bool holds_own_values = values == ValueSource::User;
  write_origin(folder / "case.toml", tested, holds_own_values ? "" : result.input_hash);
  write_case(folder / "case.toml", named.table->name, named.content, inputs,
             holds_own_values ? kOwnValuesWarning : "");
  write_outputs(folder, examination, target.host);
  write_request(folder / "request.bin", request);
  write_file(
      folder / "README.txt",
      printable(fmt::format(
          kReadme, fmt::arg("warning", privacy_warning(values)),
          fmt::arg("status", name_of(result.status)), fmt::arg("id", named.id),
          fmt::arg("reason", published(result.reason, target.host)), fmt::arg("device", info.id),
          fmt::arg("name", info.name), fmt::arg("vendor", info.vendor),
          fmt::arg("driver", info.driver), fmt::arg("title", library_title(tested.library) + ":"),
          fmt::arg("library", tested.library_details()), fmt::arg("version", VCLCHECK_VERSION),
          fmt::arg("seed", result.seed), fmt::arg("option", library_argument(carried)),
          fmt::arg("backend", info.backend), fmt::arg("repeats", repeat_arguments(examination)),
          fmt::arg("worker", target.worker.name),
          fmt::arg("words", replay_words(folder, request, carried)))));
}

std::string rerun_command(const PreparedCase& prepared, const BoundTarget& target) {
  return fmt::format("{} run {}{}{} --device {} --seed {} --no-known-issues",
                     shell_quoted(installation::program()), case_arguments(prepared.named()),
                     library_argument(target.choice), machine_argument(*target.launcher),
                     shell_quoted(target.device.id), prepared.seed());
}

}  // namespace vclcheck
