// vclcheck.lib._core: what the Python package needs of the judge and the cases.

#include <dlpack/dlpack.h>
#include <pybind11/complex.h>
#include <pybind11/functional.h>
#include <pybind11/stl.h>

#include "api/judge/question.hpp"
#include "api/judge/views.hpp"
#include "api/python/function_cases.hpp"
#include "api/python/waiting.hpp"
#include "harness/base/errors.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/suite/operation_file.hpp"
#include "harness/suite/vocabulary.hpp"
#include "reference/cases/operand_types.hpp"

namespace vclcheck::api {
namespace {

namespace py = pybind11;

/// Holds the exporter's memory.
struct HostArray {
  ArrayView view;
  py::object keeper;
};

DataType type_in_dlpack(const DLDataType& type) {
  // These two came with DLPack 1.1.
  constexpr int kE4m3 = 10;
  constexpr int kE5m2 = 12;
  static const std::map<std::pair<int, int>, DataType> known{
      {{kDLFloat, 16}, DataType::F16},   {{kDLFloat, 32}, DataType::F32},
      {{kDLFloat, 64}, DataType::F64},   {{kDLBfloat, 16}, DataType::BF16},
      {{kDLComplex, 64}, DataType::C32}, {{kDLComplex, 128}, DataType::C64},
      {{kDLInt, 8}, DataType::I8},       {{kDLInt, 32}, DataType::I32},
      {{kDLInt, 64}, DataType::I64},     {{kDLUInt, 32}, DataType::U32},
      {{kE4m3, 8}, DataType::E4M3},      {{kE5m2, 8}, DataType::E5M2}};
  const auto found = known.find({type.code, type.bits});
  if (found == known.end() || type.lanes != 1) throw py::type_error("vclcheck has no such type");
  return found->second;
}

/// The capsule keeps its name, and so frees the tensor when it goes.
HostArray from_dlpack(const py::capsule& capsule) {
  const void* managed = PyCapsule_GetPointer(capsule.ptr(), "dltensor");
  if (managed == nullptr) throw py::error_already_set();
  const DLTensor& tensor = static_cast<const DLManagedTensor*>(managed)->dl_tensor;
  if (tensor.device.device_type != kDLCPU && tensor.device.device_type != kDLCUDAHost)
    throw py::type_error("its library did not copy it to the host");
  ArrayView view{static_cast<const std::byte*>(tensor.data) + tensor.byte_offset,
                 type_in_dlpack(tensor.dtype),
                 {tensor.shape, tensor.shape + tensor.ndim}};
  if (tensor.strides != nullptr) view.strides.assign(tensor.strides, tensor.strides + tensor.ndim);
  return {std::move(view), capsule};
}

HostArray from_buffer(const py::buffer& buffer, const std::string& type) {
  const py::buffer_info info = buffer.request();
  ArrayView view{
      info.ptr, static_cast<DataType>(type_named(type)), {info.shape.begin(), info.shape.end()}};
  for (const py::ssize_t stride : info.strides) view.strides.push_back(stride / info.itemsize);
  return {std::move(view), buffer};
}

Judgement judge_arrays(const std::string& operation, const HostArray& result,
                       const std::map<std::string, const HostArray*>& operands,
                       const std::map<std::string, Value>& settings) {
  std::vector<Input> inputs;
  inputs.reserve(operands.size() + settings.size());
  for (const auto& [name, array] : operands) inputs.emplace_back(name, array->view);
  for (const auto& setting : settings)
    std::visit([&](const auto& value) { inputs.emplace_back(setting.first, value); },
               setting.second);
  std::shared_ptr<const Question> question;
  {
    const py::gil_scoped_release released;
    question = std::make_shared<const Question>(operation, result.view, inputs);
  }
  return without_gil([question] { return question->answer(); });
}

/// Those of the operands, and those of the scalars and settings.
std::pair<std::vector<std::string>, std::vector<std::string>> names_of(
    const std::string& operation) {
  const own::Vocabulary words(operation_for(operation));
  return {words.buffers, words.parameter_names()};
}

py::dict operands_of(const FunctionTrial& trial) {
  py::dict files;
  for (const File& file : trial.run().inputs) {
    const std::string name = std::filesystem::path(file.name).stem();
    if (name != "case") files[py::str(name)] = py::bytes(file.content);
  }
  return files;
}

std::vector<std::string> outputs_of(const FunctionTrial& trial) {
  std::vector<std::string> names;
  for (const ProgramOutput& output : trial.run().outputs)
    names.push_back(std::filesystem::path(output.name).stem());
  return names;
}

Judgement judge_outputs(const std::shared_ptr<FunctionTrial>& trial,
                        const std::vector<const HostArray*>& arrays) {
  std::vector<Operand> outputs;
  outputs.reserve(arrays.size());
  for (const HostArray* array : arrays)
    outputs.push_back(operand_of(checked("the result", array->view)));
  return without_gil([trial, given = std::move(outputs)] { return trial->judged(given); });
}

void translate(std::exception_ptr thrown) try {  // NOLINT(performance-unnecessary-value-param)
  if (thrown) std::rethrow_exception(thrown);
} catch (const CaseError& error) {
  PyErr_SetString(PyExc_ValueError, (error.key + ": " + error.what()).c_str());
} catch (const InputError& error) {
  PyErr_SetString(PyExc_ValueError, error.what());
}

void define_judge(py::module_& module) {
  py::class_<HostArray>(module, "HostArray")
      .def(py::init(&from_dlpack))
      .def(py::init(&from_buffer))
      .def("npy", [](const HostArray& array) {
        return py::bytes(npy_content(operand_of(checked("the result", array.view)).values));
      });
  py::class_<Judgement>(module, "Judgement")
      .def_property_readonly("status",
                             [](const Judgement& j) {
                               return std::array{"pass", "fail", "inconclusive"}.at(
                                   static_cast<std::size_t>(j.status));
                             })
      .def_readonly("reason", &Judgement::reason)
      .def_readonly("type", &Judgement::type)
      .def_readonly("ratio", &Judgement::ratio)
      .def_readonly("limit", &Judgement::limit)
      .def_readonly("rel_error", &Judgement::rel_error)
      .def_readonly("digits", &Judgement::digits);
  module.def("judge", judge_arrays).def("is_formula", is_formula).def("names_of", names_of);
}

void define_cases(py::module_& module) {
  py::class_<NamedCase>(module, "Case")
      .def_readonly("id", &NamedCase::id)
      .def_property_readonly("parameters",
                             [](const NamedCase& named) { return named.content.parameters.values; })
      .def("type_of", [](const NamedCase& named, const std::string& operand) {
        return name_of(type_of(named.content, operand));
      });
  py::class_<FunctionTrial, std::shared_ptr<FunctionTrial>>(module, "Trial")
      .def_property_readonly("misfit", &FunctionTrial::misfit)
      .def_property_readonly("operands", operands_of)
      .def_property_readonly("outputs", outputs_of)
      .def("judge", judge_outputs);
  py::class_<FunctionCases, std::shared_ptr<FunctionCases>>(module, "Cases")
      .def(py::init([](const std::string& entry, std::uint64_t seed) {
        return without_gil([=] { return std::make_shared<FunctionCases>(entry, seed); });
      }))
      .def_property_readonly("all", &FunctionCases::cases)
      .def("trial",
           [](const std::shared_ptr<FunctionCases>& cases, const NamedCase& named) {
             return without_gil(
                 [=] { return std::make_shared<FunctionTrial>(cases->trial(named)); });
           })
      .def("smallest", &FunctionCases::smallest);
}

}  // namespace
}  // namespace vclcheck::api

PYBIND11_MODULE(_core, module) {
  pybind11::register_local_exception_translator(vclcheck::api::translate);
  module.attr("version") = VCLCHECK_VERSION;
  vclcheck::api::define_judge(module);
  vclcheck::api::define_cases(module);
}
