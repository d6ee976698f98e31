#pragma once

#include <filesystem>
#include <set>

#include "harness/suite/expression.hpp"
#include "reference/formula/operation.hpp"

/// A user's own kernels and programs, as a *.library.toml file describes them.
namespace vclcheck::own {

/// An operand, an output or a scratch buffer.
struct Pointer {
  std::string name;
};
struct Null {};
/// Memory for so many values. Without a type of their own, they have the case's.
struct Room {
  Expression count;
  std::optional<ScalarType> type{};
};
using Field = std::variant<Pointer, Null, Expression>;
/// Passed by value.
struct Struct {
  std::vector<Field> fields;
};
/// A `Room` is local memory.
using Argument = std::variant<Pointer, Null, Expression, Room, Struct>;

struct Launch {
  std::string entry;  ///< With {names} to fill in, as in the kernel's `options`.
  std::vector<Argument> arguments{};
  std::vector<Expression> global{};
  std::vector<Expression> local{};
};

struct Kernel {
  std::string source_name;
  std::string source;
  std::string options;
  std::vector<Launch> launches{};
  std::map<std::string, Room> scratch{};
  std::vector<std::string> zeroed{};
  std::size_t align = 1;  ///< Leading dimensions and offsets are multiples of it.
  bool wants_sanitizer = true;
};

/// Unless its entry says otherwise.
inline Habits usual_habits() {
  Habits habits;
  habits.keeps_other_half = false;
  return habits;
}

struct Entry {
  const Operation* operation = nullptr;
  std::vector<ScalarType> types{};
  Parameters own_types{};  ///< As a case has them.
  std::string backend{};
  std::string title{};  ///< What a failure is blamed on.
  std::size_t line = 0;
  std::set<std::string> received{};  ///< Every name that its keys use.
  std::vector<Condition> where{};
  std::set<std::string> column_major{};  ///< The operands that it takes so.
  Habits habits = usual_habits();
  bool order_varies = false;  ///< As in Offer.
  std::optional<Kernel> kernel{};
  // If it is no kernel:
  std::vector<std::string> command{};
  bool stays_alive = false;
  std::string device{};  ///< A glob for the ids of those that it computes on; empty for all.

  [[nodiscard]] bool receives(const std::string& name) const { return received.count(name) != 0; }
  /// It is told the value, or says which ones it takes.
  [[nodiscard]] bool knows(const std::string& name) const {
    return receives(name) || std::any_of(where.begin(), where.end(),
                                         [&](const Condition& c) { return c.parameter == name; });
  }
  /// Whether it is for this operation, or for one with the same formula.
  [[nodiscard]] bool computes(const Operation& other) const {
    return operation == &other || (operation->formula && other.formula &&
                                   operation->formula->computes_like(*other.formula));
  }
};

struct Library {
  std::filesystem::path path;
  std::string name;
  std::string version;  ///< A hash of the file and of those that it names.
  std::vector<Entry> entries;
  std::vector<std::filesystem::path> files;
};

/// Reads the kernels' sources too, and runs nothing. Throws InputError.
Library parse_library(std::string_view content, const std::filesystem::path& path,
                      const std::vector<std::string>& taken_names = {});

/// `text` with each {name} replaced.
std::string filled_in(std::string text,
                      const std::function<std::string(const std::string&)>& value_of);

}  // namespace vclcheck::own
