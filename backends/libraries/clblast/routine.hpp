#pragma once

#include <tuple>

#include "backends/libraries/clblast/library.hpp"
#include "backends/libraries/clblast/operands.hpp"
#include "backends/libraries/clblast/status.hpp"
#include "backends/worker/implementation.hpp"
#include "protocol/short_float.hpp"

/// A family is a tuple of routines that differ only in type, as in
///   constexpr auto kSwap = CLBLAST_ALL(swap);
#define CLBLAST(type, name) \
  std::tuple(Routine<decltype(CLBlast##name)>{ScalarType::type, "CLBlast" #name})
#define CLBLAST_REAL(name) std::tuple_cat(CLBLAST(F32, S##name), CLBLAST(F64, D##name))
#define CLBLAST_COMPLEX(name) std::tuple_cat(CLBLAST(C32, C##name), CLBLAST(C64, Z##name))
#define CLBLAST_ALL(name) std::tuple_cat(CLBLAST_REAL(name), CLBLAST_COMPLEX(name))
/// Those whose complex members are named like Scnrm2.
#define CLBLAST_REAL_VALUED(name) \
  std::tuple_cat(CLBLAST_REAL(name), CLBLAST(C32, Sc##name), CLBLAST(C64, Dz##name))

namespace vclcheck::clblast {

template <typename Function>
struct Routine {
  ScalarType type;
  const char* symbol;
};

/// An offer for the types of a family. CLBlast's layout rules are the defaults.
template <typename Contract, typename... Functions>
Offering<Contract> offering(const std::tuple<Routine<Functions>...>& family) {
  return {std::apply([](auto... routine) { return Types{routine.type...}; }, family), {}};
}

/// Becomes whichever type a routine takes its scalar in.
struct AnyScalar {
  Scalar value;

  // NOLINTBEGIN(google-explicit-constructor)
  operator cl_half() const { return short_bits(value.real(), ScalarType::F16); }
  operator float() const { return static_cast<float>(value.real()); }
  operator double() const { return value.real(); }
  operator cl_float2() const {
    return {{static_cast<float>(value.real()), static_cast<float>(value.imag())}};
  }
  operator cl_double2() const { return {{value.real(), value.imag()}}; }
  // NOLINTEND(google-explicit-constructor)
};

template <typename T>
std::tuple<T> spread(T argument) {
  return {argument};
}
template <typename... T>
std::tuple<T...> spread(std::tuple<T...> arguments) {
  return arguments;
}
inline std::tuple<AnyScalar> spread(Scalar argument) {
  return {{argument}};
}

template <typename Function, typename... Arguments>
void invoke_routine(const Job& job, Routine<Function> routine, Arguments... arguments) {
  const auto& context = dynamic_cast<const opencl::Context&>(job.device());
  cl_command_queue queue = context.queue();
  const CLBlastStatusCode status =
      function_named<Function>(routine.symbol)(arguments..., &queue, nullptr);
  check(routine.symbol, status, context);
}

/// Enqueues the family's routine for the job's type. A tuple stands for its members, and the queue
/// and the event are added.
template <typename... Functions, typename... Arguments>
void enqueue(const Job& job, const std::tuple<Routine<Functions>...>& family,
             Arguments... arguments) {
  const auto attempt = [&](auto routine) {
    if (routine.type != job.type()) return false;
    std::apply([&](auto... each) { invoke_routine(job, routine, each...); },
               std::tuple_cat(spread(arguments)...));
    return true;
  };
  if (!std::apply([&](auto... routine) { return (attempt(routine) || ...); }, family)) {
    throw std::logic_error("CLBlast has no such routine for " + std::string(name_of(job.type())));
  }
}

}  // namespace vclcheck::clblast
