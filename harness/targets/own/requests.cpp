#include "harness/targets/own/requests.hpp"

#include <fmt/format.h>

#include "harness/base/json.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/formats/numbers.hpp"
#include "harness/targets/own/kernel_run.hpp"
#include "reference/algebra/complex.hpp"
#include "reference/cases/operand_types.hpp"

namespace vclcheck::own {
namespace {

Json number_json(double number) {
  return std::isfinite(number) ? Json(number) : Json(text_of(number));
}

std::string case_json(const Case& c) {
  Json json{{"op", c.operation->name}, {"type", name_of(c.type)}};
  for (const auto& entry : c.parameters.values) {
    Json& value = json[entry.first];
    std::visit(
        [&](const auto& content) {
          using T = std::decay_t<decltype(content)>;
          if constexpr (std::is_same_v<T, Scalar>) {
            value = {{"re", number_json(content.real())}, {"im", number_json(content.imag())}};
          } else if constexpr (std::is_same_v<T, double>) {
            value = number_json(content);
          } else {
            value = content;
          }
        },
        entry.second);
  }
  return json_text(json, 1) + '\n';
}

/// A batch of one has no axis, unless the program or the formula names it.
Leading leading_axes_of(const std::string& name, const Entry& entry, const Case& c) {
  Leading leading{c.parameters.has("batch") ? c.parameters.count("batch") : 1};
  for (const Slot& slot : c.operation->signature(c).operands) {
    if (slot.name != name || !c.operation->formula) continue;
    leading = slot.shape.leading_sizes(c.parameters);
    if (!c.operation->formula->batch_sizes.empty()) return leading;
  }
  return matrices_in(leading) > 1 || entry.receives("batch") ? leading : Leading();
}

ProgramRun run_of(const Entry& entry, const std::string& folder, const Case& c,
                  const Buffers& buffers) {
  ProgramRun run{folder, entry.command, {{"case.json", case_json(c)}}, {}, entry.stays_alive};
  for (const auto& named : buffers.by_name) {
    const Seen& seen = named.second;
    const std::string file = named.first + ".npy";
    if (seen.is_written)
      run.outputs.push_back({file, seen.role, seen.type, seen.extent.rows, seen.extent.cols});
    if (!seen.has_values || named.first == contract::kResult.name) continue;
    const auto buffer = std::find_if(buffers.packed.begin(), buffers.packed.end(),
                                     [&](const Buffer& b) { return b.name == seen.role; });
    Array values(seen.type, seen.extent);
    std::copy_n(buffer->bytes.begin(), values.bytes.size(), values.bytes.begin());
    run.inputs.push_back({file, npy_content(values, leading_axes_of(named.first, entry, c))});
  }
  return run;
}

}  // namespace

Request request_for(const Entry& entry, const std::filesystem::path& folder, const Case& c,
                    const Problem& problem) {
  Buffers buffers(entry, c, problem);
  Request request{{contract::OwnCode::kName, c.type, {}}, {}};
  if (entry.kernel) {
    request.kernel = kernel_run_of(entry, folder, c, buffers);
  } else {
    request.program = run_of(entry, folder, c, buffers);
  }
  request.buffers = std::move(buffers.packed);
  return request;
}

Array output_values(const Operand& values, ScalarType type, Extent wanted) {
  const Extent given = values.extent();

  const auto is_list = [](const Extent& e) { return e.rows <= 1 || e.cols <= 1; };
  if (given.count() != wanted.count() ||
      (given.cols != wanted.cols && !(is_list(given) && is_list(wanted))))
    throw std::invalid_argument(
        fmt::format("is {}, but the result is {}", given.text(), wanted.text()));
  Array from = densified(values);
  if (from.type == type) return reshaped(std::move(from), wanted);
  Array to(type, wanted);
  const Format format = format_of(type);
  for (std::size_t e = 0; e < wanted.count(); ++e) {
    const WideScalar value = WideScalar::at(from, e);
    const bool is_whole =
        value.re == trunc(value.re) && value.re >= format.lowest && value.re <= format.highest;
    if ((value.im != 0 && !is_complex(to.type)) || (is_integer(to.type) && !is_whole))
      throw std::invalid_argument(fmt::format("holds values that are no {}", name_of(to.type)));
    set_element(to, e, value);
  }
  return to;
}

void take_outputs(const ProgramRun& program, Response& response) {
  for (std::size_t i = 0; response.outcome == Outcome::Done && i < program.outputs.size(); ++i) {
    try {
      const ProgramOutput& output = program.outputs[i];
      const Bytes bytes = output_values(parse_npy(response.files.at(i).content), output.type,
                                        {output.rows, output.cols, output.cols != 1})
                              .bytes;
      for (Buffer& buffer : response.buffers) {
        if (buffer.name == output.role && buffer.bytes.size() >= bytes.size())
          std::copy(bytes.begin(), bytes.end(), buffer.bytes.begin());
      }
    } catch (const std::exception& error) {
      response.outcome = Outcome::Error;
      response.message = fmt::format("its {} {}", program.outputs[i].name, error.what());
    }
  }
}

}  // namespace vclcheck::own
