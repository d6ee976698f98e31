#include "harness/targets/link/link.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "protocol/version.hpp"

namespace vclcheck {
namespace {

constexpr std::chrono::seconds kLongestSilence(20);

}  // namespace

Link::Link(const std::vector<std::string>& command, const IsCancelled& is_cancelled) try
    : conduit_(command) {
  // Nothing is sent before this, as a login script might read it.
  std::optional<Frame> first;
  while (!(first = next_frame())) {
    if (is_cancelled()) throw LinkFailure("it was given up before it answered");
    tick({}, true);
  }
  greeting_ = decoded<Greeting>(first->content);
  is_greeted_ = true;
} catch (const LinkFailure& failure) {
  if (!boost::contains(failure.what(), "This program is started by vclcheck")) throw;
  throw LinkFailure(
      fmt::format("its workers are of another version of vclcheck: they have an older protocol, "
                  "and this program has protocol {}",
                  kProtocolVersion));
} catch (const std::runtime_error& error) {
  throw LinkFailure(std::string("its greeting is corrupt: ") + error.what());
}

void Link::send(Frame::Kind kind, std::string_view content) {
  do {
    append_frame(conduit_.unsent, kind, content.substr(0, Frame::kMostBytes));
    content.remove_prefix(std::min(content.size(), Frame::kMostBytes));
  } while (!content.empty());
}

void Link::tick(std::vector<pollfd> others, bool reads) {
  const auto now = std::chrono::steady_clock::now();
  if (is_greeted_ && now - last_beat_ > kBeatInterval) {
    send(Frame::Kind::Beat);
    last_beat_ = now;
  }
  if (!conduit_.is_open()) throw conduit_.failure(reader_.noise());
  for (const pollfd& stream : conduit_.watched(reads)) others.push_back(stream);
  const bool is_idle = ::poll(others.data(), others.size(), 50) == 0;
  // A process that the command has left behind may hold its output open.
  const bool has_ended = is_idle && reads && conduit_.ending();
  const std::string_view piece = conduit_.move(reads);
  if (has_ended && piece.empty()) throw conduit_.failure(reader_.noise());
  reader_.add(piece);
  if (!reads || (is_greeted_ && !piece.empty())) listen_anew();
  const std::chrono::seconds patience = is_greeted_ ? kLongestSilence : Conduit::kPatience;
  if (silence() > patience)
    throw LinkFailure(fmt::format("it gave no sign of life for {} s", patience.count()));
}

std::optional<Frame> Link::next_frame() try {
  return reader_.next();
} catch (const ProtocolError& error) {
  throw LinkFailure(std::string("it sent ") + error.what());
}

}  // namespace vclcheck
