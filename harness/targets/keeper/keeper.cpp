#include "harness/targets/keeper/keeper.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <boost/algorithm/string.hpp>
#include <csignal>
#include <future>
#include <list>
#include <map>

#include "harness/targets/keeper/packets.hpp"
#include "harness/targets/launcher.hpp"

namespace vclcheck::keeper {
namespace {

/// Other tests of the same project may want the card.
constexpr std::chrono::seconds kLongestIdleTime(10);
constexpr int kTickMilliseconds = 20;

struct Loan {
  Descriptor connection;
  std::string order{};                 ///< The text of its Launch.
  std::unique_ptr<Launched> worker{};  ///< It ends before the connection does.
  bool end_is_told = false;
  bool is_silent = false;
};

class Keeper {
 public:
  [[nodiscard]] bool is_lending() const { return !loans_.empty(); }
  [[nodiscard]] bool must_quit() const { return quitter_.get() >= 0; }

  void serve_one_tick(const Descriptor& listener) {
    std::vector<pollfd> watched{{listener.get(), POLLIN, 0}};
    for (const Loan& loan : loans_) watched.push_back({loan.connection.get(), POLLIN, 0});
    ::poll(watched.data(), watched.size(), kTickMilliseconds);
    auto loan = loans_.begin();
    for (std::size_t i = 1; i < watched.size(); ++i) {
      const bool goes_on = watched[i].revents == 0 || answer(*loan);
      if (goes_on) tell_of_end(*loan);
      if (!goes_on) end_meanwhile(std::move(*loan));
      loan = goes_on ? std::next(loan) : loans_.erase(loan);
    }
    if (watched.front().revents == 0) return;
    Descriptor connection(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (leads_to_this_user(connection)) loans_.push_back({std::move(connection)});
  }

  /// Ends all workers at the same time.
  void close() {
    for (auto& kept : std::exchange(kept_, {}))
      end_meanwhile({Descriptor(), "", std::move(kept.second)});
    ending_.clear();
  }

 private:
  /// A driver takes a while to let go of a process, and other tests must not wait for that.
  void end_meanwhile(Loan loan) {
    ending_.remove_if([](auto& each) {
      return each.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    ending_.push_back(
        std::async(std::launch::async,
                   [doomed = std::optional(std::move(loan))]() mutable { doomed.reset(); }));
  }

  static void tell_of_end(Loan& loan) {
    if (!loan.worker || loan.end_is_told) return;
    if (const bool is_silent = loan.worker->is_link_silent();
        is_silent != std::exchange(loan.is_silent, is_silent))
      send_packet(loan.connection, Packet::Kind::Silence, is_silent ? "" : "over");
    const std::optional<Ending> ending = loan.worker->ending({});
    if (!ending) return;
    send_packet(loan.connection, Packet::Kind::Ended, ending_text(*ending));
    loan.end_is_told = true;
  }

  bool lend(Loan& loan, const Packet& order) try {
    const auto [launcher, launch] = order_in(order.text);
    loan.order = order.text;
    if (auto kept = kept_.extract(order.text)) loan.worker = std::move(kept.mapped());
    // Of a worker that lists the devices, nothing is needed but its greeting.
    if (!loan.worker || (launch.arguments.at(0) != "list" && loan.worker->ending({})))
      loan.worker = launcher->launch(launch);
    send_packet(loan.connection, Packet::Kind::Lent, loan.worker->greeting,
                {loan.worker->channel.get(), loan.worker->printed.get()});
    return true;
  } catch (const std::runtime_error&) {
    // The test meets the same error on its own, and reports it.
    return false;
  }

  /// Whether the connection stays open.
  bool answer(Loan& loan) {
    const std::optional<Packet> packet = receive_packet(loan.connection);
    if (!packet) return false;
    switch (packet->kind) {
      case Packet::Kind::Launch:
        return lend(loan, *packet);
      case Packet::Kind::Keep:
        loan.worker->greeting = packet->text;
        kept_.emplace(loan.order, std::move(loan.worker));
        return false;
      case Packet::Kind::EndKept:
        if (!std::exchange(kept_, {}).empty()) send_packet(loan.connection, packet->kind);
        return false;
      default:
        quitter_ = std::move(loan.connection);
        return false;
    }
  }

  Descriptor quitter_;  ///< It is closed once all workers have ended.
  std::multimap<std::string, std::unique_ptr<Launched>> kept_;
  std::list<Loan> loans_;
  std::list<std::future<void>> ending_;
};

}  // namespace

void serve(const Descriptor& listener, pid_t ctest) {
  Keeper keeper;
  auto last_busy = std::chrono::steady_clock::now();
  while (!keeper.must_quit() && ::kill(ctest, 0) == 0) {
    keeper.serve_one_tick(listener);
    const auto now = std::chrono::steady_clock::now();
    if (keeper.is_lending()) last_busy = now;
    if (now - last_busy > kLongestIdleTime) break;
  }
  keeper.close();
}

}  // namespace vclcheck::keeper
