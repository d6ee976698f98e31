#include "harness/output/unchecked.hpp"

#include <fmt/format.h>

namespace vclcheck {
namespace {

constexpr std::size_t kMostReasons = 8;
constexpr std::size_t kMostSingleLacks = 4;

/// `start`, then the words with commas between them, broken into lines.
std::string wrapped_list(std::string start, const std::vector<std::string>& words) {
  constexpr std::size_t kWidth = 100;
  std::string text;
  std::string line = std::move(start);
  for (const std::string& word : words) {
    if (line.size() + word.size() + 2 > kWidth) {
      text += line + '\n';
      line = "   ";
    }
    line += fmt::format(" {}{}", word, &word == &words.back() ? "" : ",");
  }
  return text + line + '\n';
}

}  // namespace

void UncheckedResults::add(const Result& result) {
  if (result.not_offered) {
    ++lacks_by_op_[result.op];
  } else {
    offered_ops_.insert(result.op);
  }
  if (!is_unchecked(result.status)) return;
  Counts& reasons = result.not_offered ? lacks_ : other_reasons_;
  ++reasons[fmt::format("{}: {}", name_of(result.status), result.reason)];
}

bool UncheckedResults::is_grouped() const {
  return lacks_.size() > kMostSingleLacks;
}

bool UncheckedResults::stands_for(const std::string& op) const {
  return is_grouped() && offered_ops_.count(op) == 0;
}

std::string UncheckedResults::groups_text(const std::string& library) const {
  std::string text;
  for (const bool wholly : {true, false}) {
    std::vector<std::string> ops;
    std::size_t total = 0;
    for (const auto& [op, count] : lacks_by_op_) {
      if (stands_for(op) != wholly) continue;
      ops.push_back(op);
      total += count;
    }
    if (ops.empty()) continue;
    text += wrapped_list(fmt::format("  {} skip: {} offers {} of the cases of", total, library,
                                     wholly ? "none" : "only some"),
                         ops);
  }
  return text;
}

std::string UncheckedResults::text(const std::string& library) const {
  std::string text = is_grouped() ? groups_text(library) : "";
  Counts reasons = other_reasons_;
  if (!is_grouped()) reasons.insert(lacks_.begin(), lacks_.end());
  std::size_t shown = 0;
  for (const auto& [reason, count] : reasons) {
    if (++shown > kMostReasons) return text + "  ... more reasons are in the result file\n";
    text += fmt::format("  {} {}\n", count, reason);
  }
  return text;
}

}  // namespace vclcheck
