#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/targets/nearest_case.hpp"
#include "harness/targets/own/entries.hpp"
#include "harness/targets/own/requests.hpp"

namespace vclcheck {
namespace {

class EntryBinding final : public Binding {
 public:
  EntryBinding(std::shared_ptr<const own::Library> library, const Target& target)
      : library_(std::move(library)),
        folder_(std::filesystem::path(target.library.setting).parent_path()) {
    const DeviceInfo& device = target.device;
    for (const own::Entry& entry : library_->entries) {
      const bool is_its =
          entry.device.empty() || device.id.empty() || glob_matches(entry.device, device.id);
      if (entry.backend == device.backend && is_its) entries_.push_back(&entry);
    }
  }

  [[nodiscard]] Route route(const Case& c) const override {
    return own::route_in(library_->name, entries_, c);
  }

  [[nodiscard]] std::vector<Domain> domains(const Operation& operation) const override {
    std::vector<Domain> found;
    for (const own::Entry* entry : entries_) {
      if (!entry->computes(operation)) continue;
      Domain& domain = found.emplace_back(Domain{entry->types, entry->where});
      for (const auto& [key, type] : entry->own_types.values)
        domain.conditions.push_back({key, {type}});
      if (entry->receives("a.starts") && declares(operation, kSparseFormat) &&
          !entry->knows(kSparseFormat))
        domain.conditions.push_back({kSparseFormat, {std::string("csr")}});
    }
    return found;
  }

  [[nodiscard]] std::optional<Case> fitted(const Case& c) const override {
    if (!has_entry_for(c) || route(c).layout) return std::nullopt;
    for (const Domain& domain : domains(*c.operation)) {
      std::optional<Case> nearest = nearest_within(domain, c);
      if (nearest && route(*nearest).layout) return nearest;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<const Operation*> own_operations() const override {
    std::vector<const Operation*> found;
    for (const own::Entry& entry : library_->entries) found.push_back(entry.operation);
    return found;
  }

  [[nodiscard]] Request request(const Route& route, const Case& c,
                                const Problem& problem) const override {
    return own::request_for(*route.entry, folder_, c, problem);
  }

  void receive(const Route& route, const Request& sent, Response& response) const override {
    if (response.outcome == Outcome::Refused)
      throw InputError(library_->path, route.entry->line, response.message);
    if (sent.program) own::take_outputs(*sent.program, response);
  }

  // Whoever writes a case is told that it does not fit.
  [[nodiscard]] Presence presence(const NamedCase& named, bool is_shipped) const override {
    const Case& c = named.content;
    if (is_shipped && named.table->labels.count(kGpuLabel) != 0) return Presence::Irrelevant;
    const bool matters = named.is_fitted ? route(c).layout.has_value()
                                         : !is_shipped || (has_entry_for(c) && !fitted(c));
    return matters ? Presence::Reported : Presence::Irrelevant;
  }

  [[nodiscard]] bool has_code() const override { return !entries_.empty(); }

  [[nodiscard]] bool is_meant_for(const Case& c) const override { return !route(c).is_absent; }

 private:
  [[nodiscard]] bool has_entry_for(const Case& c) const {
    return std::any_of(entries_.begin(), entries_.end(), [&](const own::Entry* entry) {
      return entry->computes(*c.operation) && contains(entry->types, c.type);
    });
  }

  std::shared_ptr<const own::Library> library_;
  std::vector<const own::Entry*> entries_;  ///< Those for the device.
  std::filesystem::path folder_;
};

}  // namespace

std::shared_ptr<const Binding> bind_entries(std::shared_ptr<const own::Library> library,
                                            const Target& target) {
  return std::make_shared<const EntryBinding>(std::move(library), target);
}

}  // namespace vclcheck
