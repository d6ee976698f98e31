#include "harness/targets/keeper/borrowing_launcher.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "harness/base/installation.hpp"
#include "harness/targets/child_process.hpp"
#include "harness/targets/keeper/packets.hpp"

namespace vclcheck {
namespace {

using keeper::Packet, keeper::receive_packet, keeper::send_packet;

class BorrowedWorker final : public Launched {
 public:
  BorrowedWorker(Descriptor connection, Packet lent) : connection_(std::move(connection)) {
    greeting = std::move(lent.text);
    channel = std::move(lent.sockets.at(0));
    printed = std::move(lent.sockets.at(1));
  }

  ~BorrowedWorker() override {
    // The next worker may need the card to be free.
    ::shutdown(connection_.get(), SHUT_WR);
    while (receive_packet(connection_)) continue;
  }

  void keep(const std::string& said) override {
    send_packet(connection_, Packet::Kind::Keep, said);
  }

  [[nodiscard]] std::optional<Ending> ending(std::chrono::milliseconds patience) const override {
    pollfd watched{connection_.get(), POLLIN, 0};
    while (!ending_ && ::poll(&watched, 1, static_cast<int>(patience.count())) > 0) {
      const std::optional<Packet> told = receive_packet(connection_);
      if (told && told->kind == Packet::Kind::Silence) {
        is_silent_ = told->text.empty();
      } else {
        ending_ =
            told ? keeper::ending_in(told->text) : Ending{"ended with the process that kept it"};
      }
    }
    return ending_;
  }

  [[nodiscard]] bool is_link_silent() const override { return is_silent_; }

 private:
  Descriptor connection_;
  mutable bool is_silent_ = false;
  mutable std::optional<Ending> ending_;
};

/// A socket on which `bind` or `connect` has worked, or else a closed one. An abstract name leaves
/// no file behind.
Descriptor socket_at(const std::string& name, int (*attach)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{AF_UNIX, {}};
  name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  Descriptor socket(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  if (attach(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return Descriptor();
  return socket;
}

}  // namespace

BorrowingLauncher::BorrowingLauncher(const std::filesystem::path& folder, const Launcher& direct)
    : direct_(direct),
      name_(fmt::format("vclcheck-keeper-{:x}", std::filesystem::hash_value(folder))) {}

bool BorrowingLauncher::has(const std::string& worker) const {
  // A test has its device from that worker, and a further link to ask over would take long.
  return is_linked() || direct_.has(worker);
}

void BorrowingLauncher::start_keeper_unless_there() const {
  const Descriptor listener = socket_at(name_, ::bind);
  if (::listen(listener.get(), SOMAXCONN) != 0) return;
  const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  ChildProcess({installation::program(), "ctest", "keep", std::to_string(::getppid())},
               ChildProcess::with_channel(listener.get(), nowhere.get()))
      .detach();
}

Descriptor BorrowingLauncher::connected() const {
  Descriptor connection = socket_at(name_, ::connect);
  return keeper::leads_to_this_user(connection) ? std::move(connection) : Descriptor();
}

std::unique_ptr<Launched> BorrowingLauncher::launch(const Launch& launch) const {
  start_keeper_unless_there();
  Descriptor connection = connected();
  send_packet(connection, Packet::Kind::Launch, keeper::order_text(direct_, launch));
  if (std::optional<Packet> lent = receive_packet(connection))
    return std::make_unique<BorrowedWorker>(std::move(connection), std::move(*lent));
  // The keeper may have left just now.
  return direct_.launch(launch);
}

bool BorrowingLauncher::end_kept_workers() const {
  const Descriptor connection = connected();
  send_packet(connection, Packet::Kind::EndKept);
  return receive_packet(connection).has_value();
}

void BorrowingLauncher::end_keeper() const {
  const Descriptor connection = connected();
  send_packet(connection, Packet::Kind::Quit);
  receive_packet(connection);
}

}  // namespace vclcheck
