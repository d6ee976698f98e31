#pragma once

#include <vector>

#include "backends/libraries/blas/installation.hpp"
#include "backends/libraries/column_major/flags.hpp"
#include "backends/libraries/column_major/moves.hpp"

/// Calls to Fortran, which takes every argument by its address. Integers are held in 64 bits: the
/// host is little-endian, so a library with 32-bit integers finds the same value there.
namespace vclcheck::blas {

using namespace column_major;

/// A routine's names for f32, f64, c32 and c64.
struct Family {
  enum class Part { Blas, Lapack };
  Part part;
  std::array<std::string, 4> names;

  /// Each name is the type's letter and then `stem`.
  static Family blas(const std::string& stem);
  static Family lapack(const std::string& stem);
  /// Likewise with "sy" before the stem, and with "he" for complex types.
  static Family hermitian(const std::string& stem);

  /// Why the installation cannot serve it; empty if it can.
  [[nodiscard]] std::string lack(ScalarType type) const;
};

/// The options of LAPACK that the BLAS do not have.
enum class Letter : char {
  All = 'A',
  Frobenius = 'F',
  General = 'G',
  LeftVectors = 'U',
  NoVectors = 'N',
  ThinVectors = 'S',
  WithVectors = 'V'
};

/// Lives for one call.
class Argument {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Argument(Index integer) : kind_(Kind::Integer), value_(integer) {}
  Argument(const void* address) : kind_(Kind::Address), address_(address) {}
  Argument(const Number& number) : Argument(number.data()) {}
  template <typename Flag, typename = std::enable_if_t<std::is_enum_v<Flag>>>
  Argument(Flag flag) : kind_(Kind::Letter), value_(static_cast<char>(flag)) {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend class Routine;
  enum class Kind { Integer, Address, Letter };
  Kind kind_;
  Index value_ = 0;
  const void* address_ = nullptr;
};

using Arguments = const std::vector<Argument>&;

/// Every call throws if the library refuses an argument.
class Routine {
 public:
  /// Throws Unsupported if the installation lacks it.
  Routine(const Family& family, ScalarType type);

  void operator()(Arguments arguments) const;
  /// For LAPACK: appends `info`, and returns it. It is not negative.
  [[nodiscard]] int info(Arguments arguments) const;
  /// Likewise, where a positive `info` only tells of a singular matrix.
  void regardless_of_info(Arguments arguments) const { static_cast<void>(info(arguments)); }
  /// For functions that return an integer, a component of the type, or a complex value.
  [[nodiscard]] Index integer(Arguments arguments) const;
  [[nodiscard]] Number real(Arguments arguments) const;
  [[nodiscard]] Number complex(Arguments arguments) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Object& object() const { return object_; }
  /// The type of the elements of its integer arrays.
  [[nodiscard]] ScalarType integer_type() const {
    return object_.conventions().wide_integers ? ScalarType::I64 : ScalarType::I32;
  }

 private:
  static constexpr std::size_t kMostWords = 28;
  using Words = std::array<std::uintptr_t, kMostWords>;

  /// `before` and `after` are further addresses, unless they are null.
  [[nodiscard]] Words words_of(const void* before, Arguments arguments, const void* after) const;
  template <typename Result>
  Result call(const Words& words) const;

  std::string name_;
  ScalarType type_;
  const Object& object_;
  void* address_;
};

/// A length of -1 asks LAPACK for the best one, which it puts into the workspace.
inline constexpr Index kQuery = -1;
Scratch workspace_as_answered(const Job& job, ScalarType type, const Number& answer);

/// Asks `call(work, length)` for its workspace, and then times it with that. Gives its info.
template <typename Call>
int with_workspace(Job& job, Call call) {
  Number answer(job.type());
  static_cast<void>(call(answer.data(), kQuery));
  const Scratch work = workspace_as_answered(job, job.type(), answer);
  int info = 0;
  job.timed([&] { info = call(work.data(), work.matrix().rows); });
  return info;
}

}  // namespace vclcheck::blas
