#include "harness/targets/link/linked_worker.hpp"

#include <sys/socket.h>

#include <atomic>
#include <deque>
#include <future>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"

namespace vclcheck {
namespace {

using Kind = Frame::Kind;

/// The files keep their places around the library's folder, also those above it.
Order order_for(const Launch& launch) {
  constexpr std::uintmax_t kMostFileBytes = std::uintmax_t{256} << 20U;
  Order order{launch.arguments, launch.surroundings.tool, launch.surroundings.preload,
              launch.needs_scratch};
  if (launch.files.folder.empty()) return order;
  std::ptrdiff_t depth = 0;
  for (const fs::path& path : launch.files.paths)
    depth = std::max(depth, std::count(path.begin(), path.end(), ".."));
  fs::path folder = "files";
  for (; depth > 0; --depth) folder /= "below";
  order.folder = folder;
  for (const fs::path& path : launch.files.paths)
    order.files.push_back({(folder / path).lexically_normal(),
                           read_file(launch.files.folder / path, kMostFileBytes)});
  return order;
}

/// Bytes on their way into a socket.
struct Outlet {
  Descriptor socket{};
  std::deque<std::string> pieces{};
  std::size_t bytes = 0;

  void add(std::string piece) {
    bytes += piece.size();
    if (!piece.empty()) pieces.push_back(std::move(piece));
  }

  void pour() {
    while (!pieces.empty()) {
      std::string& piece = pieces.front();
      const ssize_t sent =
          ::send(socket.get(), piece.data(), piece.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (sent < 0 && (errno == EAGAIN || errno == EINTR)) return;
      const std::size_t gone = sent < 0 ? piece.size() : static_cast<std::size_t>(sent);
      bytes -= gone;
      if (piece.erase(0, gone).empty()) pieces.pop_front();
    }
  }

  [[nodiscard]] pollfd watched() const { return {pieces.empty() ? -1 : socket.get(), POLLOUT, 0}; }
};

class LinkedWorker final : public Launched {
 public:
  LinkedWorker(const Launch& launch, LinkSource source) : source_(std::move(source)) {
    std::tie(channel, answers_.socket) = os::connected_sockets();
    std::tie(printed, prints_.socket) = os::connected_sockets();
    ending_ = std::async(std::launch::async, &LinkedWorker::run, this, launch);
  }
  LinkedWorker(const LinkedWorker&) = delete;
  LinkedWorker& operator=(const LinkedWorker&) = delete;

  ~LinkedWorker() override {
    must_stop_ = true;
    for (const Descriptor* socket : {&channel, &printed}) ::shutdown(socket->get(), SHUT_RDWR);
    ending_.wait();
  }

  [[nodiscard]] std::optional<Ending> ending(std::chrono::milliseconds patience) const override {
    return ending_.wait_for(patience) == std::future_status::ready ? std::optional(ending_.get())
                                                                   : std::nullopt;
  }

  [[nodiscard]] bool is_link_silent() const override { return is_silent_; }

 private:
  Ending run(const Launch& launch) {
    Ending ending;
    try {
      const Order order = order_for(launch);
      std::unique_ptr<Link> link = source_.take([&] { return must_stop_.load(); });
      link->listen_anew();
      link->send(order.needs_scratch || !order.folder.empty() ? Kind::StartInFolder : Kind::Start);
      link->send(Kind::Data, encoded(order));
      ending = carry(*link);
      source_.give_back(std::move(link));
    } catch (const std::runtime_error& failure) {
      ending = {failure.what(), "", {}, true};
    }
    deliver_the_rest();
    return ending;
  }

  /// What the harness has written.
  std::string_view take_requests() {
    const ssize_t size = ::recv(answers_.socket.get(), piece_.data(), piece_.size(), MSG_DONTWAIT);
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) has_requests_ = false;
    return {piece_.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
  }

  [[nodiscard]] std::vector<pollfd> watched(bool takes_requests) const {
    return {answers_.watched(),
            prints_.watched(),
            {takes_requests ? answers_.socket.get() : -1, POLLIN, 0}};
  }

  /// A few bytes on the link can stand for many, so frames are taken only while there is room.
  [[nodiscard]] bool has_room() const {
    constexpr std::size_t kMostWaitingBytes = std::size_t{32} << 20U;
    return answers_.bytes + prints_.bytes < kMostWaitingBytes;
  }

  std::optional<Ending> take_frames(Link& link) {
    for (std::optional<Frame> frame; has_room() && (frame = link.next_frame());) {
      std::string& content = frame->content;
      if (frame->kind == Kind::Ended) {
        const std::size_t zero = std::min(content.find('\0'), content.size());
        return Ending{content.substr(0, zero), content.substr(std::min(zero + 1, content.size()))};
      }
      if (frame->kind != Kind::Data && frame->kind != Kind::Printed) continue;
      Outlet& outlet = frame->kind == Kind::Data ? answers_ : prints_;
      outlet.add(std::move(content));
      outlet.pour();
    }
    return std::nullopt;
  }

  Ending carry(Link& link) {
    std::optional<std::chrono::steady_clock::time_point> deadline;
    while (true) {
      if (must_stop_ && !deadline) {
        link.send(Kind::Stop);
        deadline = std::chrono::steady_clock::now() + std::chrono::seconds(is_silent_ ? 0 : 5);
      }
      if (deadline && std::chrono::steady_clock::now() >= *deadline)
        throw LinkFailure("the worker did not end");
      if (has_requests_ && !link.is_congested()) {
        if (const std::string_view piece = take_requests(); !piece.empty())
          link.send(Kind::Data, piece);
        if (!has_requests_) link.send(Kind::EndOfData);
      }
      link.tick(watched(has_requests_ && !link.is_congested()), has_room());
      is_silent_ = link.silence() > 3 * kBeatInterval;
      answers_.pour();
      prints_.pour();
      if (std::optional<Ending> ending = take_frames(link)) return *ending;
    }
  }

  /// The answers that came before the end are good.
  void deliver_the_rest() {
    while (!must_stop_ && answers_.bytes + prints_.bytes > 0) {
      std::vector<pollfd> sockets = watched(has_requests_);
      ::poll(sockets.data(), sockets.size(), 50);
      take_requests();
      answers_.pour();
      prints_.pour();
    }
    for (const Outlet* outlet : {&answers_, &prints_}) ::shutdown(outlet->socket.get(), SHUT_RDWR);
  }

  LinkSource source_;
  Outlet answers_;
  Outlet prints_;
  std::string piece_ = std::string(Frame::kMostBytes, '\0');
  bool has_requests_ = true;
  std::atomic<bool> must_stop_ = false;
  std::atomic<bool> is_silent_ = false;
  std::shared_future<Ending> ending_;
};

}  // namespace

std::unique_ptr<Launched> linked_worker(const Launch& launch, LinkSource source) {
  return std::make_unique<LinkedWorker>(launch, std::move(source));
}

}  // namespace vclcheck
