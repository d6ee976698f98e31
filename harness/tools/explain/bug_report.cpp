#include "harness/tools/explain/bug_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/disk.hpp"
#include "harness/base/text.hpp"
#include "harness/results/publishing.hpp"
#include "harness/results/result_json.hpp"
#include "harness/tools/explain/repro_program.hpp"

namespace vclcheck {
namespace {

/// Markdown shows an indented block as it is, whatever it holds.
std::string verbatim(const std::string& text) {
  return "    " + boost::replace_all_copy(printable(boost::trim_copy(text)), "\n", "\n    ") +
         "\n\n";
}

std::string versions_text(const BoundTarget& target) {
  utsname system{};
  ::uname(&system);
  const TestedTarget tested = published(TestedTarget::of(target));
  return fmt::format(
      "Device:   {} ({})\nDriver:   {}\nLibrary:  {} {}\nSystem:   {} {}, {}\nvclcheck: {}",
      tested.device.name, tested.device.vendor, tested.device.driver, tested.library,
      tested.library_details(), system.sysname, system.release, system.machine, VCLCHECK_VERSION);
}

/// The launch of the located kernel, or a build that fails; null if the excerpt has neither.
const Step* step_to_show(const Explanation& explanation) {
  if (!explanation.excerpt) return nullptr;
  const std::vector<Step>& steps = explanation.excerpt->steps;
  const auto found = std::find_if(steps.rbegin(), steps.rend(), [&](const Step& step) {
    return !step.program.text.empty() && step.kernel == explanation.kernel;
  });
  return found == steps.rend() ? nullptr : &*found;
}

std::string launch_text(const Step& step, const Excerpt& excerpt) {
  std::string text = fmt::format(
      "kernel {}, global size {}, local size {}, build options \"{}\"", step.kernel,
      fmt::join(step.global, " x "),
      step.local.empty() ? "left to the driver" : fmt::format("{}", fmt::join(step.local, " x ")),
      published_options(step.program));
  for (std::size_t i = 0; i < step.arguments.size(); ++i)
    text += "\n  " + argument_text(step, i, excerpt.declarations);
  return text;
}

std::string report_text(const Inquiry& inquiry, const Explanation& explanation,
                        const Frequency& frequency, const std::string& case_file) {
  constexpr std::ptrdiff_t kMostLines = 150;
  const Result& result = inquiry.failure.examination.result;
  const std::map<Status, const char*> symptoms{
      {Status::Crash, "A crash"}, {Status::Timeout, "A hang"}, {Status::Error, "An error"}};
  const auto symptom = symptoms.find(inquiry.symptom());
  std::string text = fmt::format(
      "# {} in {} ({}){}\n\n", symptom == symptoms.end() ? "A wrong result" : symptom->second,
      result.op, result.type,
      explanation.kernel.empty() ? "" : ", from the kernel `" + explanation.kernel + "`");
  text += verbatim(result.case_id + '\n' + published(result.reason, inquiry.target.host)) +
          frequency.text() + "\n\n";
  text += "## Versions\n\n" + verbatim(versions_text(inquiry.target));
  text += "## Evidence\n\n" + verbatim("- " + boost::join(explanation.evidence, "\n- ") +
                                       "\n\nBlame: " + blame_text(inquiry, explanation));
  text += "## How to see it\n\n";
  if (explanation.excerpt) {
    text +=
        "The attached `repro.c` needs only OpenCL. It exits with 1 if the result is wrong, 0 if it "
        "is right and\n"
        "125 if it cannot run, so it suits `git bisect run`.\n\n" +
        verbatim("cc repro.c -lOpenCL -lm && ./a.out");
    if (explanation.blame != Blame::Driver)
      text +=
          "It has its own copy of the kernels and their arguments, so try a fix in that copy.\n\n";
  }
  text += "`README.txt` says how to run this case, `case.toml`, with vclcheck:\n\n" +
          verbatim(case_file);
  const Step* step = step_to_show(explanation);
  if (step == nullptr || !explanation.excerpt) return text;
  if (step->kind == Step::Kind::Launch)
    text += "## The launch\n\n" + verbatim(launch_text(*step, *explanation.excerpt));
  const std::string& source = step->program.text;
  const bool is_short = std::count(source.begin(), source.end(), '\n') <= kMostLines;
  return text + "## The kernel\n\n" +
         (is_short ? verbatim(source) : "It is attached as `kernel.cl`.\n");
}

}  // namespace

std::string Frequency::text() const {
  return fmt::format("The case failed in {} of {} further runs, each in a fresh process.", failures,
                     runs);
}

Frequency frequency_of(const Inquiry& inquiry) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  Frequency frequency;
  do {
    frequency.failures += is_red(attempt_on(inquiry, inquiry.target).status) ? 1 : 0;
  } while (++frequency.runs < 10 && std::chrono::steady_clock::now() < deadline);
  return frequency;
}

std::string blame_text(const Inquiry& inquiry, const Explanation& explanation) {
  const TestedTarget target = published(TestedTarget::of(inquiry.target));
  if (explanation.blame == Blame::Unknown) return "unknown";
  if (explanation.blame == Blame::Driver) return "driver, " + target.device.driver;
  return boost::trim_copy("library, " + target.library + " " + target.version);
}

void write_bug_report(const fs::path& folder, const Inquiry& inquiry,
                      const Explanation& explanation, const Frequency& frequency,
                      ValueSource values) {
  if (const Step* step = step_to_show(explanation))
    write_file(folder / "kernel.cl", step->program.text);
  if (explanation.excerpt) {
    const std::string warning =
        values == ValueSource::User ? fmt::format("/* {} */\n", kOwnValuesWarning) : "";
    write_file(folder / "repro.c",
               warning + repro_program(*explanation.excerpt, inquiry.target.device,
                                       explanation.twins_before, inquiry.timeout,
                                       frequency.failures == frequency.runs ? 3 : 100));
  }
  write_file(folder / "report.md",
             privacy_warning(values) + report_text(inquiry, explanation, frequency,
                                                   read_file(folder / "case.toml", 1U << 20U)));
}

std::string explanation_json(const fs::path& folder, const Inquiry& inquiry,
                             const Explanation& explanation, const Frequency& frequency) {
  const Result& result = inquiry.failure.examination.result;
  const Json json{{"format", kResultFormat},
                  {"blame", name_of(explanation.blame)},
                  {"kernel", explanation.kernel.empty() ? Json() : Json(explanation.kernel)},
                  {"evidence", explanation.evidence},
                  {"case", result.case_id},
                  {"status", name_of(result.status)},
                  {"reason", published(result.reason, inquiry.target.host)},
                  {"device", published_json(TestedTarget::of(inquiry.target))},
                  {"runs", frequency.runs},
                  {"failures", frequency.failures},
                  {"folder", folder.string()},
                  {"repro", explanation.excerpt ? Json((folder / "repro.c").string()) : Json()}};
  return json_text(json, 1) + '\n';
}

}  // namespace vclcheck
