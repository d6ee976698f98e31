#include "harness/base/errors.hpp"
#include "harness/targets/own/entries.hpp"
#include "harness/targets/own/requests.hpp"

namespace vclcheck {
namespace {

class EntryBinding final : public Binding {
 public:
  EntryBinding(std::shared_ptr<const own::Library> library, const Target& target)
      : library_(std::move(library)),
        backend_(target.device.backend),
        folder_(std::filesystem::path(target.library.setting).parent_path()) {}

  [[nodiscard]] Route route(const Case& c) const override {
    return own::route_in(*library_, backend_, c);
  }

  [[nodiscard]] std::vector<Domain> domains(const Operation& operation) const override {
    std::vector<Domain> found;
    for (const own::Entry& entry : library_->entries) {
      if (entry.backend != backend_ || !entry.computes(operation)) continue;
      Domain& domain = found.emplace_back(Domain{entry.types, entry.where});
      for (const auto& [key, type] : entry.own_types.values)
        domain.conditions.push_back({key, {type}});
    }
    return found;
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

  // Whoever writes a kernel is told of every case that does not fit it.
  [[nodiscard]] bool reports(const Case& /*c*/, bool /*is_optional*/) const override {
    return true;
  }

  [[nodiscard]] bool is_meant_for(const Case& c) const override { return !route(c).is_absent; }

 private:
  std::shared_ptr<const own::Library> library_;
  std::string backend_;
  std::filesystem::path folder_;
};

}  // namespace

std::shared_ptr<const Binding> bind_entries(std::shared_ptr<const own::Library> library,
                                            const Target& target) {
  return std::make_shared<const EntryBinding>(std::move(library), target);
}

}  // namespace vclcheck
