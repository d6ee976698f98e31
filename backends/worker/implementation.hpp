#pragma once

#include <functional>

#include "backends/worker/job.hpp"
#include "protocol/contract.hpp"

namespace vclcheck {

using Types = std::vector<ScalarType>;

/// Builds an offer from the members of a contract, as in
///   Offering<Reduce>(types, layout).only(&Reduce::kind, Reduce::Kind::Argmax)
template <typename Contract>
class Offering {
 public:
  Offering(Types types, LayoutRules layout)
      : offer_{Contract::kName, std::move(types), {}, layout} {}

  template <typename Owner, typename Field, typename... Values>
  Offering&& only(Field Owner::*member, Values... values) && {
    offer_.conditions.push_back(
        {contract::field_name<Contract>(member), {contract::value_of<Field>(values)...}});
    return std::move(*this);
  }

  /// For a flag inside a member, as in without(&Gemv::op_a, &Transposition::conjugated).
  template <typename Owner, typename Group>
  Offering&& without(Group Owner::*member, bool Group::*flag) && {
    offer_.conditions.push_back({contract::field_name<Contract>(member, flag), {false}});
    return std::move(*this);
  }

  template <typename Owner>
  Offering&& at_most(std::size_t Owner::*member, std::int64_t most) && {
    offer_.conditions.push_back({contract::field_name<Contract>(member), {}, 0, most});
    return std::move(*this);
  }

  /// Such calls are a `skip` with this reason, unless it is empty.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved.
  Offering&& hindered_by(std::string obstacle) && {
    offer_.obstacle = std::move(obstacle);
    return std::move(*this);
  }

  Offering&& in_varying_order(bool varies = true) && {
    offer_.order_varies = varies;
    return std::move(*this);
  }

  Offering&& with_copies_of_operands() && {
    offer_.copies_operands = true;
    return std::move(*this);
  }

  [[nodiscard]] const Offer& offer() const { return offer_; }

 private:
  Offer offer_;
};

/// A static object of this type enters one offer into the worker, with the code that serves it.
class Implementation {
 public:
  /// `offering` returns an Offering<Contract>, and is called once the library is loaded.
  template <typename MakeOffering, typename Contract>
  Implementation(MakeOffering offering, void (*run)(Job&, const Contract&)) noexcept {
    static_assert(std::is_same_v<decltype(offering()), Offering<Contract>>);
    all().push_back({[offering] { return offering().offer(); },
                     [run](Job& job) { run(job, contract::read<Contract>(job.parameters())); }});
  }

  struct Entry {
    std::function<Offer()> offer;
    std::function<void(Job&)> run;
  };
  static std::vector<Entry>& all();
};

}  // namespace vclcheck
