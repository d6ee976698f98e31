#include "harness/targets/troubles.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/text.hpp"
#include "harness/targets/pci_cards.hpp"

namespace vclcheck {
namespace {

/// Whether the user has named each device by its id, and so asks nothing about the rest.
bool names_every_device(const TargetSelection& selection, const std::vector<DeviceInfo>& devices) {
  const auto is_an_id = [&](const std::string& glob) {
    return std::any_of(devices.begin(), devices.end(), [&](auto& each) {
      return each.id == glob || each.id + selection.launcher->suffix() == glob;
    });
  };
  return !selection.globs.empty() &&
         std::all_of(selection.globs.begin(), selection.globs.end(), is_an_id);
}

bool is_allowed_by(const std::vector<std::string>& globs, const Trouble& trouble) {
  std::vector<std::string> texts = trouble.names;
  texts.push_back(trouble.message);
  for (const std::string& glob : globs) {
    for (const std::string& text : texts) {
      if (glob_matches(boost::to_lower_copy(glob), boost::to_lower_copy(text))) return true;
    }
  }
  return false;
}

class Weighing {
 public:
  Weighing(const TargetSelection& selection, Discovery& found)
      : selection_(selection), found_(found) {
    const std::vector<DeviceInfo> devices = found.devices();
    asks_for_all_ = !names_every_device(selection, devices);
    std::copy_if(devices.begin(), devices.end(), std::back_inserter(gpus_),
                 [](const DeviceInfo& device) { return !device.is_cpu; });
    if (asks_for_all_ && !selection.launcher->is_linked() &&
        (is_asked("opencl") || is_asked("cuda")))
      cards_ = pci_cards();
    for (const DeviceInfo& gpu : gpus_) {
      if (std::none_of(cards_.begin(), cards_.end(),
                       [&](auto& c) { return c.address == gpu.card; }))
        without_address_.emplace(gpu.card.empty() ? gpu.id : gpu.card, vendor_named_in(gpu.vendor));
    }
  }

  void run() {
    for (const PciCard& card : cards_) weigh(card);
    for (const auto& [backend, troubles] : found_.troubles) {
      for (const Trouble& trouble : troubles) weigh(backend, trouble);
    }
  }

 private:
  [[nodiscard]] bool is_asked(const std::string& backend) const {
    return found_.troubles.count(backend) != 0;
  }

  template <typename Test>
  [[nodiscard]] bool any_gpu(Test test) const {
    return std::any_of(gpus_.begin(), gpus_.end(), test);
  }

  [[nodiscard]] bool is_listed(const PciCard& card) const {
    return any_gpu([&](const DeviceInfo& gpu) { return gpu.card == card.address; });
  }

  [[nodiscard]] bool is_named_by_a_driver(const PciCard& card) const {
    for (const auto& backend : found_.troubles) {
      for (const Trouble& trouble : backend.second) {
        if (contains(trouble.names, card.address)) return true;
      }
    }
    return false;
  }

  /// A device whose driver tells no PCI address may be this card, but then no other.
  bool take_device_without_address(const PciCard& card) {
    const auto device =
        std::find_if(without_address_.begin(), without_address_.end(),
                     [&](auto& d) { return d.second == card.vendor || d.second == nullptr; });
    if (device == without_address_.end()) return false;
    without_address_.erase(device);
    return true;
  }

  /// A process that has a MIG instance sees no other card.
  [[nodiscard]] bool is_someone_elses(const PciCard& card) const {
    return card.belongs_to_a_virtual_machine() || any_gpu([&](const DeviceInfo& gpu) {
             return vendor_named_in(gpu.vendor) == card.vendor &&
                    (!gpu.unchecked.empty() || card.may_be_withheld());
           });
  }

  [[nodiscard]] bool has_listed_twin(const PciCard& card) const {
    return std::any_of(cards_.begin(), cards_.end(), [&](const PciCard& other) {
      return other.vendor == card.vendor && other.model == card.model && is_listed(other);
    });
  }

  void weigh(const PciCard& card) {
    if (is_listed(card) || is_named_by_a_driver(card)) return;
    if (!card.answers()) return add(card, "has fallen off the bus", true);
    if (take_device_without_address(card) || is_someone_elses(card)) return;
    if (has_listed_twin(card))
      return add(card, "is listed by no driver, unlike another card of the same model", true);
    add(card, fmt::format("has no compute driver that lists it: install {}", card.vendor->drivers),
        contains(selection_.required, "gpu"));
  }

  void weigh(const std::string& backend, const Trouble& trouble) {
    if (!is_idle(backend, trouble)) return add(backend, trouble, asks_for_all_);
    found_.idle.push_back({selection_.launcher->host(), backend, trouble.message});
  }

  [[nodiscard]] bool is_idle(const std::string& backend, const Trouble& trouble) const {
    if (trouble.kind == Trouble::Kind::Broken) return false;
    if (trouble.kind == Trouble::Kind::NoHardwareForMesa || !asks_for_all_) return true;
    // That CUDA serves a card is no excuse for its vendor's OpenCL driver.
    const Vendor* vendor = vendor_named_in(trouble.names.at(0));
    const auto is_its_own = [&](const DeviceInfo& gpu) {
      return vendor != nullptr && vendor_named_in(gpu.vendor) == vendor;
    };
    const bool misses_its_own = any_gpu(is_its_own) && !any_gpu([&](const DeviceInfo& gpu) {
                                  return is_its_own(gpu) && gpu.backend == backend;
                                });
    return !gpus_.empty() && !has_unchecked_card_ && !misses_its_own;
  }

  void add(const PciCard& card, const std::string& state, bool is_fault) {
    has_unchecked_card_ = true;
    const Trouble trouble{
        Trouble::Kind::Broken,
        {card.address, card.folder.filename().string()},
        fmt::format("the {} GPU at {} {}", card.vendor->title, card.address, state)};
    if (is_asked("opencl")) add("opencl", trouble, is_fault);
    if (is_asked("cuda") && card.vendor == kNvidia) add("cuda", trouble, is_fault);
  }

  void add(const std::string& backend, const Trouble& trouble, bool is_fault) {
    Obstacle& obstacle = found_.obstacles.emplace_back();
    obstacle.unusable = {selection_.launcher->host(), backend, trouble.message};
    if (!is_fault || is_allowed_by(selection_.allowed_unusable, trouble)) return;
    // The option splits its value at commas.
    obstacle.problem =
        fmt::format("{}; to accept that, give --allow-unusable {}",
                    obstacle.unusable.text(selection_.launcher->suffix()),
                    shell_quoted(boost::replace_all_copy(trouble.names.at(0), ",", "?")));
  }

  const TargetSelection& selection_;
  Discovery& found_;
  bool asks_for_all_ = true;
  std::vector<DeviceInfo> gpus_;
  std::vector<PciCard> cards_;
  std::map<std::string, const Vendor*>
      without_address_;  ///< Of the GPUs, by their hardware's name.
  bool has_unchecked_card_ = false;
};

}  // namespace

void weigh_troubles(const TargetSelection& selection, Discovery& found) {
  Weighing(selection, found).run();
}

}  // namespace vclcheck
