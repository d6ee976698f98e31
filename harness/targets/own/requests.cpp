#include "harness/targets/own/requests.hpp"

#include <fmt/format.h>

#include "harness/base/json.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/formats/numbers.hpp"
#include "reference/algebra/complex.hpp"
#include "reference/cases/operand_types.hpp"

namespace vclcheck::own {
namespace {

class LaunchMaker {
 public:
  LaunchMaker(const Case& c, const Buffers& buffers) : case_(c), buffers_(buffers) {}

  [[nodiscard]] KernelLaunch launch_of(const Kernel& kernel, const std::string& folder) const {
    const auto text = [&](const std::string& name) {
      if (name == "type") return type_in_source(kernel);
      const Value value = parameter(name);
      return std::holds_alternative<bool>(value) ? std::to_string(integer(name)) : text_of(value);
    };
    KernelLaunch launch{folder, kernel.source_name, kernel.source, filled_in(kernel.entry, text),
                        filled_in(kernel.options, text)};
    for (const Argument& argument : kernel.arguments)
      launch.arguments.push_back(
          std::visit([&](const auto& each) { return passed(each); }, argument));
    for (std::size_t i = 0; i < kernel.global.size(); ++i) {
      const auto items = static_cast<std::uint64_t>(evaluated(kernel.global[i], 1));
      const auto group =
          static_cast<std::uint64_t>(kernel.local.empty() ? 1 : evaluated(kernel.local[i], 1));
      launch.global.push_back((items + group - 1) / group * group);
      if (!kernel.local.empty()) launch.local.push_back(group);
    }
    return launch;
  }

 private:
  /// OpenCL has no bf16 and no 8-bit floats, so a kernel takes their bits.
  [[nodiscard]] std::string type_in_source(const Kernel& kernel) const {
    const bool is_opencl = std::filesystem::path(kernel.source_name).extension() == ".cl";
    if (is_opencl && case_.type == ScalarType::BF16) return "ushort";
    return std::string(is_opencl && is_fp8(case_.type) ? "uchar" : kernel_type_name(case_.type));
  }

  /// One that applies only with another may be missing from the case.
  [[nodiscard]] Value parameter(const std::string& name) const {
    if (case_.parameters.has(name)) return case_.parameters.values.at(name);
    for (const Parameter& declared : case_.operation->parameters) {
      if (declared.name == name && declared.fallback) return *declared.fallback;
    }
    throw Misfit("without " + name);
  }

  [[nodiscard]] const Seen& seen(const std::string& name) const {
    const auto found = buffers_.by_name.find(name);
    if (found == buffers_.by_name.end()) throw Misfit("without " + name);
    return found->second;
  }

  [[nodiscard]] std::int64_t integer(const std::string& name) const {
    if (const std::size_t dot = name.rfind('.'); dot != std::string::npos)
      return seen(name.substr(0, dot)).step;
    const Value value = parameter(name);
    const auto* flag = std::get_if<bool>(&value);
    return flag != nullptr ? static_cast<std::int64_t>(*flag) : std::get<std::int64_t>(value);
  }

  [[nodiscard]] std::int64_t evaluated(const Expression& expression, std::int64_t lowest) const
      try {
    const std::int64_t value =
        expression.value([&](const std::string& name) { return integer(name); });
    if (value < lowest) throw std::domain_error(value == 0 ? "is 0" : "is negative");
    if (value > INT32_MAX) throw std::domain_error("needs over 32 bits");
    return value;
  } catch (const std::domain_error& error) {
    throw Misfit(fmt::format("where {} {}", expression.text(), error.what()));
  }

  [[nodiscard]] KernelArgument passed(const Expression& expression) const {
    const auto value = static_cast<std::int32_t>(evaluated(expression, INT32_MIN));
    return {KernelArgument::Kind::Number, expression.text(), ScalarType::I32, "",
            array_of<std::int32_t>(ScalarType::I32, Extent::vector(1), {value}).bytes};
  }

  [[nodiscard]] KernelArgument passed(const LocalMemory& local) const {
    return {KernelArgument::Kind::Local,
            "local[" + local.count.text() + "]",
            case_.type,
            "",
            {},
            static_cast<std::uint64_t>(evaluated(local.count, 0)) * size_of(case_.type)};
  }

  [[nodiscard]] KernelArgument passed(const Named& named) const {
    const std::vector<Parameter>& declared = case_.operation->parameters;
    if (std::none_of(declared.begin(), declared.end(),
                     [&](auto& p) { return p.name == named.name; }))
      return {KernelArgument::Kind::Buffer, named.name, seen(named.name).type,
              seen(named.name).role};
    Array value(type_of_scalars(case_), Extent::vector(1));
    set_element(value, 0, WideScalar::of(Parameters{{{"", parameter(named.name)}}}.scalar("")));
    return {KernelArgument::Kind::Number, named.name, value.type, "", value.bytes};
  }

  const Case& case_;
  const Buffers& buffers_;
};

std::string case_json(const Case& c) {
  Json json{{"op", c.operation->name}, {"type", name_of(c.type)}};
  for (const auto& entry : c.parameters.values) {
    Json& value = json[entry.first];
    std::visit(
        [&](const auto& content) {
          using T = std::decay_t<decltype(content)>;
          if constexpr (std::is_same_v<T, Scalar>) {
            value = {{"re", content.real()}, {"im", content.imag()}};
          } else if constexpr (std::is_same_v<T, double>) {
            value = std::isfinite(content) ? Json(content) : Json(text_of(content));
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
  ProgramRun run{folder, entry.command, {{"case.json", case_json(c)}}};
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
    request.kernel = LaunchMaker(c, buffers).launch_of(*entry.kernel, folder);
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
