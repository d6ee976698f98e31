#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/targets/launcher.hpp"

/// What the tests of one ctest call and their keeper say to each other. A connection is about one
/// worker, and the keeper closes it once that has ended or is kept.

namespace vclcheck::keeper {

struct Packet {
  enum class Kind : char {
    Launch,   ///< The text is that of `order_text`.
    Lent,     ///< With the worker's sockets, and its greeting if it has been used.
    Ended,    ///< The text is that of `ending_text`.
    Silence,  ///< The link has fallen silent; or, with a text, is heard again.
    Keep,     ///< The text is the greeting.
    EndKept,  ///< It comes back if there were any.
    Quit,
  };

  Kind kind;
  std::string text{};
  std::vector<Descriptor> sockets{};
};

std::string order_text(const Launcher& launcher, const Launch& launch);
std::pair<const Launcher*, Launch> order_in(const std::string& text);

std::string ending_text(const Ending& ending);
Ending ending_in(const std::string& text);

/// Nothing comes of it if the other side has gone.
void send_packet(const Descriptor& connection, Packet::Kind kind, const std::string& text = "",
                 const std::vector<int>& sockets = {});

/// Waits for one. Nothing if the other side has closed the connection.
std::optional<Packet> receive_packet(const Descriptor& connection);

/// Any user can reach an abstract socket, so both sides ask this.
bool leads_to_this_user(const Descriptor& connection);

}  // namespace vclcheck::keeper
