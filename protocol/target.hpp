#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "protocol/parameters.hpp"
#include "protocol/scalar_type.hpp"

/// What a worker declares about its device and its library.
namespace vclcheck {

struct DeviceInfo {
  std::string id;
  std::string backend;  ///< The API.
  std::string name;
  std::string vendor;
  std::string driver;
  std::string card;  ///< Names the hardware: equal for one GPU under CUDA and OpenCL.
  bool is_cpu = false;
  bool fp64 = false;
  bool f32_denormals = false;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  // OpenCL's embedded profile has wider limits, and may lack the next three.
  bool embedded_profile = false;
  bool f32_rounds_to_nearest = true;
  bool f32_infinities = true;
  bool int64 = true;
  std::string unchecked{};  ///< What of the hardware a run on this device leaves out.
  // OpenCL's half arithmetic may lack these in any profile.
  bool f16_denormals = true;
  bool f16_rounds_to_nearest = true;
  bool f16_infinities = true;
  bool integrated = false;  ///< A GPU whose memory is the host's.
};

/// How a routine takes its operands. The defaults are those of the BLAS.
struct LayoutRules {
  /// Above 1, sizes in memory are rounded up to a multiple of it and filled with zeros, so a case
  /// cannot choose the leading dimension.
  std::uint32_t padding = 1;
  bool strided_matrices = false;  ///< Without it, a slice skips only whole rows, or whole columns.
  bool column_major = false;      ///< Matrices are sent like that, whatever layout the case has.
  bool backward_vectors = false;
  bool fences = false;
  bool spreads = false;  ///< As in Placement.

  bool operator==(const LayoutRules& other) const;
};

/// A parameter must have one of `values`, if there are any; and an integer must meet the rest.
struct Condition {
  std::string parameter;
  std::vector<Value> values{};
  std::int64_t least = std::numeric_limits<std::int64_t>::min();
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  std::int64_t multiple_of = 1;
};

/// Calls that a library can run. It may make several offers for one contract.
struct Offer {
  std::string op;
  std::vector<ScalarType> types;
  std::vector<Condition> conditions{};
  LayoutRules layout{};
  /// Why a call that fits still cannot run, such as a routine that this API or build lacks.
  std::string obstacle{};
  /// It adds in an order that changes from run to run, so repeated runs may differ in their bits.
  bool order_varies = false;
  /// A call may allocate a copy of each operand, and hold it until the device has done the work.
  bool copies_operands = false;
};

/// What a library does that mathematics leaves open, and that a check must know.
struct Habits {
  bool pivots = true;  ///< Without it, LU needs its rows in the order of elimination.
  /// Of sums of f16 or bf16 products: f32, or the case's own type.
  bool accumulates_in_f32 = true;
  bool accumulator_truncates = false;  ///< As tensor cores do, for f16 and bf16.
  /// Its eigenvalues and singular values may be off by this much of the matrix's norm.
  double spectral_threshold = 0;
  /// Bisection stops at this share of the matrix's norm, or of 1 if that is more.
  double bisection_threshold = 0;
  bool keeps_other_half = true;  ///< Of a Cholesky factor, as LAPACK does and NumPy does not.
  /// It transposes by scaling with 1 + 0i, as extensions of the BLAS do.
  bool transposes_by_scaling = false;
  bool finds_first_of_ties = false;  ///< Among equally large elements, as the BLAS promises.
  /// Its products of e4m3 and e5m2 are added with only so many bits, if that is not zero.
  std::uint32_t fp8_accumulator_bits = 0;
  /// After so many terms, that sum goes on in float. Zero if it never does.
  std::uint32_t fp8_accumulator_terms = 0;

  bool operator==(const Habits& other) const;
};

struct Library {
  std::string name;
  std::string setting{};  ///< What follows the = in `--library`, if anything.
  std::string version{};  ///< Names the implementation too, as in "OpenBLAS 0.3.21".
  Habits habits{};
  std::vector<Offer> offers{};
  bool takes_callers = false;  ///< Several threads may call it at once.
  bool takes_threads = false;  ///< It can be told how many threads to use.
};

/// A library on a device: what one worker serves, and what a result is labelled with.
struct Target {
  Library library;
  DeviceInfo device;
};

/// A case as a worker sees it, without its values. `op` names a contract of ops/.
struct Call {
  std::string op;
  ScalarType type = ScalarType::F32;
  Parameters parameters;
};

/// The offer that serves a call, or else why there is none.
struct Match {
  const Offer* offer = nullptr;
  std::string lack;
  bool is_absent = false;  ///< The library has nothing of the kind, on any API.
};

/// Such as "with trans_a", for the first condition that does not hold; empty if all do.
std::string breach_of(const std::vector<Condition>& conditions, const Parameters& parameters);

Match match(const Library& library, const Call& call);

}  // namespace vclcheck
