#include "harness/targets/own/kernel_run.hpp"

#include <fmt/format.h>

#include "harness/base/text.hpp"
#include "harness/targets/own/far_end.hpp"
#include "reference/cases/operand_types.hpp"

namespace vclcheck::own {
namespace {

class RunMaker {
 public:
  RunMaker(const Entry& entry, const Case& c, Buffers& buffers)
      : kernel_(entry.kernel.value()),
        case_(c),
        buffers_(buffers),
        told_(c.parameters.has(kPastBytes) ? far_end_of(entry, c) : FarEnd{c.parameters, {}}) {}

  KernelRun run_in(const std::string& folder) {
    KernelRun run{folder, kernel_.source_name, kernel_.source, filled(kernel_.options)};
    for (const auto& [name, bytes] : told_.leading_bytes) {
      const auto found = buffers_.by_name.find(name);
      if (found != buffers_.by_name.end()) run.leads.push_back({found->second.role, bytes});
    }
    for (const auto& [name, room] : kernel_.scratch) run.scratch.push_back(add_scratch(name, room));
    for (const Launch& launch : kernel_.launches) run.launches.push_back(launch_of(launch));
    return run;
  }

 private:
  /// Gives its role.
  std::string add_scratch(const std::string& name, const Room& room) {
    const ScalarType type = room.type.value_or(case_.type);
    const Extent extent = Extent::vector(count(room.count, 0));
    if (!extent.within(kMaxElements))
      throw Misfit(fmt::format("where {} has over {} elements", name, kMaxElements));
    std::string role = "scratch " + name;
    buffers_.packed.push_back(embed(role,
                                    contains(kernel_.zeroed, name)
                                        ? Array(type, extent)
                                        : poisoned(type, extent, Poison::NotANumber),
                                    place(extent)));
    buffers_.by_name[name] = {role, type, extent};
    return role;
  }

  [[nodiscard]] KernelLaunch launch_of(const Launch& given) const {
    KernelLaunch launch{filled(given.entry)};
    for (const Argument& argument : given.arguments)
      launch.arguments.push_back(
          std::visit([&](const auto& each) { return this->passed(each); }, argument));
    for (std::size_t i = 0; i < given.global.size(); ++i) {
      const std::uint64_t group = given.local.empty() ? 1 : count(given.local[i], 1);
      launch.global.push_back((count(given.global[i], 1) + group - 1) / group * group);
      if (!given.local.empty()) launch.local.push_back(group);
    }
    return launch;
  }

  [[nodiscard]] std::string filled(const std::string& pattern) const {
    return filled_in(pattern, [&](const std::string& name) {
      return name == "type" ? type_in_source() : text_of(parameter(name));
    });
  }

  /// OpenCL has no bf16 and no 8-bit floats, so a kernel takes their bits.
  [[nodiscard]] std::string type_in_source() const {
    const bool is_opencl = std::filesystem::path(kernel_.source_name).extension() == ".cl";
    if (is_opencl && case_.type == ScalarType::BF16) return "ushort";
    return std::string(is_opencl && is_fp8(case_.type) ? "uchar" : kernel_type_name(case_.type));
  }

  /// One that applies only with another may be missing from the case. A flag is 0 or 1.
  [[nodiscard]] Value parameter(const std::string& name) const {
    std::optional<Value> value;
    bool is_element = false;
    for (const Parameter& declared : case_.operation->parameters) {
      if (declared.name != name) continue;
      value = declared.fallback;
      is_element = declared.kind == Parameter::Kind::Element;
    }
    if (told_.parameters.has(name)) value = told_.parameters.values.at(name);
    if (!value) throw Misfit("without " + name);
    if (const auto* flag = std::get_if<bool>(&*value)) return std::int64_t{*flag ? 1 : 0};
    if (is_element && is_integer(type_of_scalars(case_)))
      return static_cast<std::int64_t>(std::get<double>(*value));
    return *value;
  }

  [[nodiscard]] const Seen& seen(const std::string& name) const {
    const auto found = buffers_.by_name.find(name);
    if (found == buffers_.by_name.end()) throw Misfit("without " + name);
    return found->second;
  }

  [[nodiscard]] Value named(const std::string& name) const {
    const std::size_t dot = name.rfind('.');
    if (dot == std::string::npos) return parameter(name);
    const std::string of = name.substr(0, dot);
    const std::string what = name.substr(dot + 1);
    if (what == "nonzeros") return static_cast<std::int64_t>(seen(of + ".values").extent.count());
    if (what == "sizeof") return static_cast<std::int64_t>(size_of(seen(of).type));
    if (what == "offset") return seen(of).offset;
    if (what != "stride") return seen(of).step;
    const auto lead = told_.leading_bytes.find(of);
    const bool is_longer =
        lead != told_.leading_bytes.end() && told_.parameters.count("batch") == 1;
    return seen(of).stride +
           static_cast<std::int64_t>(is_longer ? lead->second / size_of(seen(of).type) : 0);
  }

  [[nodiscard]] Value evaluated(const Expression& expression) const try {
    return expression.value([&](const std::string& name) { return named(name); });
  } catch (const std::domain_error& error) {
    throw Misfit(fmt::format("where {} {}", expression.text(), error.what()));
  }

  [[nodiscard]] std::uint64_t count(const Expression& expression, std::int64_t lowest) const {
    constexpr std::int64_t kMost = std::int64_t{1} << 40U;
    const Value value = evaluated(expression);
    const auto* whole = std::get_if<std::int64_t>(&value);
    if (whole != nullptr && *whole >= lowest && *whole <= kMost)
      return static_cast<std::uint64_t>(*whole);
    std::string problem = "is no integer";
    if (whole != nullptr)
      problem = *whole > kMost ? "is too large" : (*whole == 0 ? "is 0" : "is negative");
    throw Misfit(fmt::format("where {} {}", expression.text(), problem));
  }

  [[nodiscard]] KernelArgument passed(const Expression& expression) const {
    KernelArgument argument{{KernelValue::Kind::Number, expression.text()}};
    argument.number = evaluated(expression);
    argument.number_type = expression.forced_type();
    argument.is_forced = !argument.number_type.empty();
    if (argument.is_forced) return argument;
    const ScalarType scalars = type_of_scalars(case_);
    const std::vector<Parameter>& declared = case_.operation->parameters;
    const bool is_scalar = std::any_of(declared.begin(), declared.end(), [&](const Parameter& p) {
      return p.name == expression.text() && p.kind == Parameter::Kind::Element;
    });
    const ScalarType real = is_integer(scalars) ? ScalarType::F32 : scalars;
    const ScalarType usual =
        std::holds_alternative<std::int64_t>(argument.number) ? ScalarType::I32 : real;
    argument.number_type = name_of(is_scalar ? scalars : usual);
    return argument;
  }

  [[nodiscard]] KernelArgument passed(const Room& local) const {
    KernelArgument argument{{KernelValue::Kind::Local, "local[" + local.count.text() + "]",
                             local.type.value_or(case_.type)}};
    argument.local_bytes = count(local.count, 0) * size_of(argument.type);
    return argument;
  }

  [[nodiscard]] KernelArgument passed(const Pointer& pointer) const {
    const Seen& buffer = seen(pointer.name);
    return {{KernelValue::Kind::Buffer, pointer.name, buffer.type, buffer.role}};
  }

  static KernelArgument passed(const Null& /*null*/) { return {{KernelValue::Kind::Null, "null"}}; }

  [[nodiscard]] KernelArgument passed(const Struct& given) const {
    KernelArgument argument{{KernelValue::Kind::Struct, ""}};
    for (const Field& field : given.fields) {
      const KernelArgument whole =
          std::visit([&](const auto& each) { return this->passed(each); }, field);
      argument.fields.push_back(static_cast<const KernelValue&>(whole));
      argument.name += (argument.name.empty() ? "{" : ", ") + whole.name;
    }
    argument.name += '}';
    return argument;
  }

  const Kernel& kernel_;
  const Case& case_;
  Buffers& buffers_;
  FarEnd told_;
};

}  // namespace

KernelRun kernel_run_of(const Entry& entry, const std::string& folder, const Case& c,
                        Buffers& buffers) {
  return RunMaker(entry, c, buffers).run_in(folder);
}

}  // namespace vclcheck::own
