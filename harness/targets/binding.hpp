#pragma once

#include <memory>

#include "harness/suite/suite.hpp"
#include "reference/packing.hpp"

namespace vclcheck {

namespace own {
struct Entry;
struct Library;
}  // namespace own

/// How a library takes one case, or else why it does not.
struct Route : Fit {
  Habits habits{};
  /// The same problem without its special method, if only that fits.
  std::optional<Case> general{};
  /// What a failure is blamed on, if one kernel or program does all of the work.
  std::string title{};
  bool is_kernel = false;
  bool wants_sanitizer = false;
  bool is_ruled_out = false;  ///< Only by what the library says of its sizes and parameters.
  const own::Entry* entry = nullptr;  ///< Only its binding looks inside.

  /// Whether both make the same request of one problem.
  [[nodiscard]] bool packs_like(const Route& other) const {
    return layout == other.layout && entry == other.entry;
  }
};

/// The case cannot take its route after all. The text ends the sentence "mine has no gemm ...".
struct Misfit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A case outside all domains of its operation does not fit. One inside may still not fit.
struct Domain {
  std::vector<ScalarType> types;
  std::vector<Condition> conditions;
};

/// Whether a case gives a result on a target, if only a skip.
enum class Presence {
  Reported,
  NotOffered,  ///< It is only for libraries that offer it.
  Irrelevant   ///< It is about other code, or another case stands for it.
};

/// Stands between the cases and one library on one backend, be it built in or a user's.
class Binding {
 public:
  virtual ~Binding() = default;

  /// Does this case fit? It needs none of the case's values.
  [[nodiscard]] virtual Route route(const Case& c) const = 0;
  /// Which sizes would fit?
  [[nodiscard]] virtual std::vector<Domain> domains(const Operation& operation) const = 0;
  /// For a case that does not fit: one like it that does, with the nearest sizes.
  [[nodiscard]] virtual std::optional<Case> fitted(const Case& /*c*/) const { return std::nullopt; }
  /// Those that it names itself, which need not be among `operations()`.
  [[nodiscard]] virtual std::vector<const Operation*> own_operations() const { return {}; }
  /// What is sent? Throws Misfit.
  [[nodiscard]] virtual Request request(const Route& route, const Case& c,
                                        const Problem& problem) const = 0;
  /// Brings the answer into the form that the judge takes. Throws InputError.
  virtual void receive(const Route& /*route*/, const Request& /*sent*/,
                       Response& /*response*/) const {}

  [[nodiscard]] virtual Presence presence(const NamedCase& named, bool is_shipped) const = 0;
  /// Whether a shipped case is a reason for its file to become a test.
  [[nodiscard]] virtual bool is_meant_for(const Case& c) const = 0;
  /// Whether it has any code for its device.
  [[nodiscard]] virtual bool has_code() const { return true; }
};

/// By the offers that its worker has declared.
std::shared_ptr<const Binding> bind_offers(const Target& target);
/// By the entries of a library file.
std::shared_ptr<const Binding> bind_entries(std::shared_ptr<const own::Library> library,
                                            const Target& target);

}  // namespace vclcheck
