#include "backends/libraries/blas/binding.hpp"

namespace vclcheck::blas {

void Binding::enter(const Offer& offer, const std::vector<Family>& needed,
                    const std::function<void(Job&)>& run) {
  for (const ScalarType type : offer.types) {
    const auto once_loaded = [offer, needed, type] {
      Offer narrowed = offer;
      narrowed.types = {type};
      for (const Family& family : needed) {
        if (narrowed.obstacle.empty()) narrowed.obstacle = family.lack(type);
      }
      return narrowed;
    };
    Implementation::all().push_back({once_loaded, run});
  }
}

}  // namespace vclcheck::blas
