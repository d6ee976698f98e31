#pragma once

#include "backends/libraries/blas/fortran.hpp"
#include "backends/libraries/column_major/offers.hpp"

namespace vclcheck::blas {

inline constexpr LayoutRules kLayout = [] {
  LayoutRules rules;
  rules.fences = rules.spreads = true;
  return rules;
}();

/// Like Implementation, with one offer for each type, since a library may lack any routine.
class Binding {
 public:
  /// `needed` are the routines that `run` calls.
  template <typename Contract, typename Served>
  Binding(const Offering<Contract>& offering, const std::vector<Family>& needed,
          void (*run)(Job&, const Served&)) noexcept {
    enter(offering.offer(), needed,
          [run](Job& job) { run(job, contract::read<Contract>(job.parameters())); });
  }

 private:
  static void enter(const Offer& offer, const std::vector<Family>& needed,
                    const std::function<void(Job&)>& run);
};

}  // namespace vclcheck::blas
