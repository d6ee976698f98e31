#include "harness/targets/binding.hpp"

namespace vclcheck {
namespace {

class OfferBinding final : public Binding {
 public:
  explicit OfferBinding(const Target& target)
      : library_(target.library), is_cpu_(target.device.is_cpu) {}

  [[nodiscard]] Route route(const Case& c) const override {
    return {fit(library_, c), library_.habits};
  }

  [[nodiscard]] std::vector<Domain> domains(const Operation& operation) const override {
    std::vector<Domain> found;
    for (const Offer& offer : library_.offers) {
      if (offer.obstacle.empty() && operation.prepare.may_call(offer.op))
        found.push_back({offer.types, offer.conditions});
    }
    return found;
  }

  [[nodiscard]] Request request(const Route& route, const Case& /*c*/,
                                const Problem& problem) const override {
    return pack(problem, route.layout.value());
  }

  [[nodiscard]] Presence presence(const NamedCase& named, bool is_shipped) const override {
    if (named.is_fitted || (is_shipped && is_cpu_ && named.table->labels.count(kGpuLabel) != 0))
      return Presence::Irrelevant;
    return named.table->if_offered && fit(library_, named.content).is_absent ? Presence::NotOffered
                                                                             : Presence::Reported;
  }

  [[nodiscard]] bool is_meant_for(const Case& /*c*/) const override { return true; }

 private:
  Library library_;
  bool is_cpu_;
};

}  // namespace

std::shared_ptr<const Binding> bind_offers(const Target& target) {
  return std::make_shared<const OfferBinding>(target);
}

}  // namespace vclcheck
