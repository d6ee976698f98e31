#include "harness/run/reproducer.hpp"

#include <fmt/format.h>

#include "harness/matrices/matrix_file.hpp"
#include "harness/results/result_json.hpp"
#include "harness/suite/case_writer.hpp"
#include "harness/support/disk.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/interruptible.hpp"
#include "harness/support/text.hpp"

namespace vclcheck {
namespace {

constexpr const char* kReadme = R"({status} {id}
{reason}

Device:   {device} ({name}, {vendor})
Driver:   {driver}
ViennaCL: {viennacl}
vclcheck: {version}, seed {seed}

To run it again on any machine, in this folder:
  {command}
To reduce it:
  vclcheck shrink case.toml --device {device}
To replay it in the worker alone, under gdb, compute-sanitizer or Oclgrind:
  PREFIX/libexec/vclcheck/vclcheck-worker-{backend} replay {device} request.bin

case.toml holds or names the exact inputs. If the device answered, its result is actual.npy, and
the right one is expected.npy. driver-output.txt holds what the driver printed, if anything.
)";

}  // namespace

void write_reproducer(const fs::path& folder, const PreparedCase& prepared,
                      const Examination& examination, const Device& device) {
  const NamedCase& named = prepared.named();
  const Inputs inputs =
      interruptibly("saving " + named.id,
                    [c = named.content, seed = prepared.seed()] { return make_inputs(c, seed); });
  std::error_code reported_by_the_first_write;
  fs::create_directories(folder, reported_by_the_first_write);
  const Result& result = examination.result;
  const DeviceInfo& info = device.info;
  write_case(folder, named.table->name, named.content, inputs);

  const std::optional<Verdict>& verdict = examination.attempt.verdict;
  if (verdict) write_file(folder / "actual.npy", npy_content(verdict->actual));
  const WideMatrix& reference = prepared.problem().checks.front().reference;
  write_file(folder / "expected.npy",
             npy_content(verdict ? verdict->expected
                                 : rounded(reference, ScalarType::F64,
                                           Extent::matrix(reference.size1(), reference.size2()))));
  if (!result.output.empty()) write_file(folder / "driver-output.txt", result.output);
  write_file(folder / "device.json", json_text(json_of(device), 1) + '\n');

  MemoryStream request;
  send(request, prepared.problem().request);
  write_file(folder / "request.bin",
             {reinterpret_cast<const char*>(request.bytes().data()), request.bytes().size()});

  const std::string command =
      fmt::format("vclcheck run case.toml --backend {} --no-known-issues{}", info.backend,
                  result.status == Status::Flaky ? " --repeat 100" : "");
  write_file(folder / "README.txt",
             printable(fmt::format(
                 kReadme, fmt::arg("status", name_of(result.status)), fmt::arg("id", named.id),
                 fmt::arg("reason", result.reason), fmt::arg("device", info.id),
                 fmt::arg("name", info.name), fmt::arg("vendor", info.vendor),
                 fmt::arg("driver", info.driver), fmt::arg("viennacl", info.viennacl),
                 fmt::arg("version", VCLCHECK_VERSION), fmt::arg("seed", result.seed),
                 fmt::arg("command", command), fmt::arg("backend", info.backend))));
}

std::string rerun_command(const PreparedCase& prepared, const DeviceInfo& device) {
  const NamedCase& named = prepared.named();
  // A file's id can depend on the other files of a run.
  const std::string filter = "*" + named.id.substr(named.table->file.id.size());
  return fmt::format("{} run {} --filter {} --device {} --seed {} --no-known-issues",
                     shell_quoted(installation::program()),
                     shell_quoted(fs::weakly_canonical(fs::absolute(named.table->file.path))),
                     shell_quoted(filter), shell_quoted(device.id), prepared.seed());
}

}  // namespace vclcheck
