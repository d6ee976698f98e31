#include "protocol/relay.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "protocol/link.hpp"
#include "protocol/scratch_folder.hpp"
#include "protocol/system/process.hpp"

namespace vclcheck {
namespace {

using Kind = Frame::Kind;

/// Calls `take` with each piece that arrives, until the stream ends.
template <typename Take>
void read_pieces(int descriptor, Take take) {
  std::string piece(Frame::kMostBytes, '\0');
  while (true) {
    const ssize_t size = ::read(descriptor, piece.data(), Frame::kMostBytes);
    if (size == 0 || (size < 0 && errno != EINTR)) return;
    if (size > 0 && !take(std::string_view(piece.data(), static_cast<std::size_t>(size)))) return;
  }
}

/// Any thread may send. What is sent after the link is lost goes nowhere.
class FrameSender {
 public:
  explicit FrameSender(int descriptor) : stream_(descriptor) {}

  void send(Kind kind, std::string_view content = {}) try {
    const std::lock_guard lock(mutex_);
    frame_.clear();
    append_frame(frame_, kind, content);
    stream_.write(frame_.data(), frame_.size());
  } catch (const std::runtime_error&) {
  }

 private:
  std::mutex mutex_;
  DescriptorStream stream_;
  std::string frame_;
};

/// One worker, with the threads that move its bytes. Windows cannot poll pipes.
class Ward {
 public:
  Ward(std::unique_ptr<os::Child> child, std::unique_ptr<ScratchFolder> folder, FrameSender& desk)
      : child_(std::move(child)),
        folder_(std::move(folder)),
        desk_(desk),
        watcher_([this] { watch(); }) {}
  Ward(const Ward&) = delete;
  Ward& operator=(const Ward&) = delete;
  ~Ward() {
    kill();
    watcher_.join();
  }

  /// Never waits, so that the desk is heard while the worker hangs. An empty piece is the last.
  void feed(std::string piece) {
    const std::lock_guard lock(mutex_);
    pieces_.push_back(std::move(piece));
    fed_.notify_one();
  }

  void kill() { child_->kill(); }
  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  void pass_pieces() try {
    DescriptorStream input(child_->input.get());
    while (true) {
      std::unique_lock lock(mutex_);
      fed_.wait(lock, [&] { return !pieces_.empty(); });
      const std::string piece = std::move(pieces_.front());
      pieces_.pop_front();
      lock.unlock();
      if (piece.empty()) return child_->close_input();
      input.write(piece.data(), piece.size());
    }
  } catch (const std::runtime_error&) {  // The worker has ended.
  }

  std::thread forwarder(const Descriptor& from, Kind kind) {
    return std::thread([this, descriptor = from.get(), kind] {
      read_pieces(descriptor, [&](std::string_view piece) {
        desk_.send(kind, piece);
        return true;
      });
    });
  }

  void watch() {
    std::array<std::thread, 3> threads{std::thread([this] { pass_pieces(); }),
                                       forwarder(child_->output, Kind::Data),
                                       forwarder(child_->printed, Kind::Printed)};
    const Ending ending = child_->wait();
    kill();
    folder_.reset();
    has_ended_ = true;
    feed("");
    for (std::thread& thread : threads) thread.join();
    desk_.send(Kind::Ended, ending.text + '\0' + ending.signal);
  }

  std::unique_ptr<os::Child> child_;
  std::unique_ptr<ScratchFolder> folder_;
  FrameSender& desk_;
  std::mutex mutex_;
  std::condition_variable fed_;
  std::deque<std::string> pieces_;
  std::atomic<bool> has_ended_ = false;
  std::thread watcher_;
};

/// The folder in which it was called may hold links to the workers.
Greeting greeting(const std::filesystem::path& program) {
  constexpr std::string_view kStart = "vclcheck-worker-";
  Greeting said{{}, os::free_memory()};
  const bool is_there = program.has_parent_path() && std::filesystem::exists(program);
  for (const auto& entry :
       std::filesystem::directory_iterator((is_there ? program : os::own_file()).parent_path())) {
    const std::string name = entry.path().stem().u8string();
    if (name.rfind(kStart, 0) == 0) said.workers.push_back(name.substr(kStart.size()));
  }
  return said;
}

class Relay {
 public:
  void run(const std::string& program) {
    desk_.send(Kind::Greeting, encoded(greeting(program)));
    // A send may wait for ever on a dead link, so these are two threads.
    repeat([this] {
      if (has_worker()) desk_.send(Kind::Beat);
    });
    repeat([this] {
      if (++silent_beats_ * kBeatInterval > kRelayPatience) leave();
    });
    FrameReader reader;
    bool is_relay = true;
    try {
      read_pieces(ends_.input, [&](std::string_view piece) {
        silent_beats_ = 0;
        reader.add(piece);
        for (std::optional<Frame> frame; is_relay && (frame = reader.next());)
          is_relay = obey(*frame);
        return is_relay;
      });
    } catch (const ProtocolError&) {  // The link ends.
    }
    if (is_relay) leave();
  }

 private:
  template <typename Work>
  static void repeat(Work work) {
    std::thread([work] {
      while (true) {
        std::this_thread::sleep_for(kBeatInterval);
        work();
      }
    }).detach();
  }

  bool has_worker() {
    const std::lock_guard lock(mutex_);
    return ward_ && !ward_->has_ended();
  }

  /// False in the worker.
  bool start(bool needs_folder) {
    ward_.reset();
    auto folder = needs_folder
                      ? std::make_unique<ScratchFolder>(std::filesystem::temp_directory_path())
                      : nullptr;
    os::set_variable(kFolderVariable, folder ? folder->path().u8string() : ".");
    std::unique_ptr<os::Child> child = os::Child::start();
    if (!child) {
      unowned_ = std::move(folder);
      return false;
    }
    ward_.emplace(std::move(child), std::move(folder), desk_);
    return true;
  }

  /// False in a worker.
  bool obey(Frame& frame) {
    const std::lock_guard lock(mutex_);
    if (frame.kind == Kind::Start || frame.kind == Kind::StartInFolder)
      return start(frame.kind == Kind::StartInFolder);
    if (ward_ && frame.kind == Kind::Stop) ward_->kill();
    if (ward_ && (frame.kind == Kind::Data || frame.kind == Kind::EndOfData))
      ward_->feed(std::move(frame.content));
    return true;
  }

  [[noreturn]] void leave() {
    const std::lock_guard lock(mutex_);
    if (ward_) ward_->kill();
    // A process that is stuck inside a kernel driver cannot be killed, and is left behind.
    for (int tick = 0; tick < 500 && ward_ && !ward_->has_ended(); ++tick)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    std::_Exit(0);
  }

  os::Ends ends_ = os::take_standard_streams();
  FrameSender desk_{ends_.output};
  std::mutex mutex_;
  std::optional<Ward> ward_;
  std::unique_ptr<ScratchFolder> unowned_;  ///< In a worker, which must not remove it.
  std::atomic<int> silent_beats_ = 0;
};

}  // namespace

void relay(const std::string& program) {
  // It is never destroyed, as its threads do not exist in a forked worker.
  static auto* const relay = new Relay;
  relay->run(program);
}

}  // namespace vclcheck
