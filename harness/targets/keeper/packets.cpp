#include "harness/targets/keeper/packets.hpp"

#include <sys/socket.h>

#include <array>
#include <cstring>

#include "harness/base/json.hpp"

namespace vclcheck::keeper {
namespace {

struct Envelope {
  explicit Envelope(std::string& bytes) : content{bytes.data(), bytes.size()} {
    message.msg_iov = &content;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = control.size();
  }

  iovec content;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(2 * sizeof(int))> control{};
  msghdr message{};
};

/// Unlike JSON's text, it holds any bytes.
std::string packed(const Json& json) {
  std::string bytes;
  Json::to_msgpack(json, bytes);
  return bytes;
}

}  // namespace

std::string order_text(const Launcher& launcher, const Launch& launch) {
  return packed(Json::array({launcher.is_linked() ? launcher.where() : "here", launch.worker,
                             launch.arguments, launch.needs_scratch, launch.files.folder,
                             launch.files.paths}));
}

std::pair<const Launcher*, Launch> order_in(const std::string& text) {
  const Json order = Json::from_msgpack(text);
  return {
      &launcher_for(order.at(0)),
      {order.at(1), order.at(2), {}, order.at(3), {order.at(4).get<std::string>(), order.at(5)}}};
}

std::string ending_text(const Ending& ending) {
  return packed(Json::array({ending.text, ending.signal, ending.is_of_link}));
}

Ending ending_in(const std::string& text) {
  const Json ending = Json::from_msgpack(text);
  return {ending.at(0), ending.at(1), {}, ending.at(2)};
}

void send_packet(const Descriptor& connection, Packet::Kind kind, const std::string& text,
                 const std::vector<int>& sockets) {
  std::string bytes = static_cast<char>(kind) + text;
  Envelope envelope(bytes);
  if (sockets.empty()) {
    envelope.message.msg_controllen = 0;
  } else {
    cmsghdr* const header = CMSG_FIRSTHDR(&envelope.message);
    header->cmsg_len = CMSG_LEN(sockets.size() * sizeof(int));
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(header), sockets.data(), sockets.size() * sizeof(int));
  }
  // The other side must not wait for what will never come.
  if (::sendmsg(connection.get(), &envelope.message, MSG_NOSIGNAL) < 0)
    ::shutdown(connection.get(), SHUT_WR);
}

std::optional<Packet> receive_packet(const Descriptor& connection) {
  const ssize_t size = ::recv(connection.get(), nullptr, 0, MSG_PEEK | MSG_TRUNC);
  if (size <= 0) return std::nullopt;
  std::string bytes(static_cast<std::size_t>(size), '\0');
  Envelope envelope(bytes);
  if (::recvmsg(connection.get(), &envelope.message, MSG_CMSG_CLOEXEC) != size) return std::nullopt;
  Packet packet{static_cast<Packet::Kind>(bytes.front()), bytes.substr(1)};
  const cmsghdr* const header = CMSG_FIRSTHDR(&envelope.message);
  for (std::size_t at = 0; header != nullptr && CMSG_LEN(at) < header->cmsg_len;
       at += sizeof(int)) {
    int socket = -1;
    std::memcpy(&socket, CMSG_DATA(header) + at, sizeof socket);
    packet.sockets.emplace_back(socket);
  }
  return packet;
}

bool leads_to_this_user(const Descriptor& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == ::geteuid();
}

}  // namespace vclcheck::keeper
