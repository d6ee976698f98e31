#include "protocol/channel.hpp"

#include <cstdio>
#include <fstream>
#include <iostream>

#include "protocol/link.hpp"
#include "protocol/relay.hpp"
#include "protocol/system/process.hpp"
#include "protocol/system/system.hpp"

namespace vclcheck {
namespace {

namespace fs = std::filesystem;

std::string variable_or_nothing(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path path_within(const fs::path& folder, const std::string& name) {
  const fs::path path = fs::u8path(name).lexically_normal();
  if (path.has_root_path() || (!path.empty() && *path.begin() == ".."))
    throw ProtocolError("a file lies outside the worker's folder");
  return folder / path;
}

void write_users_file(const fs::path& path, const std::string& content) {
  fs::create_directories(path.parent_path());
  if (!(std::ofstream(path, std::ios::binary) << content << std::flush))
    throw std::system_error(errno, std::generic_category(), path.u8string());
  // It may be a program.
  fs::permissions(path, fs::perms::owner_all);
}

void prepend_to(const char* variable, const std::string& entry) {
  const std::string others = variable_or_nothing(variable);
  os::set_variable(variable, others.empty() ? entry : entry + ":" + others);
}

std::vector<Buffer> copies_to_flip_against(const std::vector<Buffer>& buffers) {
  std::vector<Buffer> copies(buffers.size());
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].size() <= kMostFlippedBytes) copies[i] = buffers[i];
  }
  return copies;
}

/// Each buffer is freed once it has been sent, so that harness and worker do not both hold them
/// all.
void free_when_sent(std::vector<Buffer>& buffers) {
  for (Buffer& buffer : buffers) {
    if (buffer.bytes.size() != buffer.placement.stored_count() * size_of(buffer.type)) continue;
    buffer.source = [bytes = std::make_shared<const Bytes>(std::move(buffer.bytes))]() mutable {
      return std::move(bytes);
    };
  }
}

}  // namespace

Channel::Channel(const std::vector<std::string>& command)
    : arguments_(command.begin() + 1, command.end()) {
  const std::string first = arguments_.empty() ? "" : arguments_.front();
  if (first == kRelayArgument) relay(command.front());
  const os::Ends ends = os::take_channel();
  stream_.emplace(ends.input, ends.output);
  // A crash must not take the driver's last words with it.
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ));
  users_folder_ = variable_or_nothing(kFolderVariable);
  if (first == kRelayArgument || first == os::kChildArgument) take_order();
  os::set_variable(kFolderVariable, "");
}

void Channel::take_order() {
  const auto order = receive<Order>(*stream_);
  const fs::path folder = fs::absolute(fs::u8path(users_folder_));
  for (const File& file : order.files)
    write_users_file(path_within(folder, file.name), file.content);
  users_folder_ = path_within(folder, order.folder).u8string();
  fs::create_directories(fs::u8path(users_folder_));
  arguments_ = order.arguments;
  if (order.needs_scratch) arguments_.push_back(folder.u8string());
  if (order.tool.empty() && order.preload.empty()) return;

  os::set_variable(kFolderVariable, users_folder_);
  if (!order.preload.empty()) {
    prepend_to("LD_PRELOAD", order.preload);
    prepend_to("LD_LIBRARY_PATH", os::own_file().parent_path().u8string());
  }
  std::vector<std::string> command = order.tool;
  command.push_back(os::own_file().u8string());
  command.insert(command.end(), arguments_.begin(), arguments_.end());
  os::become(command);
}

void Channel::serve(const std::function<Response(Request)>& answer) try {
  const bool is_linked = !users_folder_.empty();
  while (true) {
    auto request = receive<Request>(*stream_);
    if (is_linked && request.kernel) request.kernel->folder = users_folder_;
    if (is_linked && request.program) request.program->folder = users_folder_;
    const std::vector<Buffer> sent =
        is_linked ? copies_to_flip_against(request.buffers) : std::vector<Buffer>();
    Response response = answer(std::move(request));
    flip_against(sent, response.buffers);
    free_when_sent(response.buffers);
    // What the driver printed must arrive before the answer, to be filed with this case.
    std::cout.flush();
    static_cast<void>(std::fflush(nullptr));
    if (is_linked) std::cerr << kEndOfCase << std::flush;
    send(*stream_, response);
  }
} catch (const EndOfStream&) {  // The harness is done.
}

}  // namespace vclcheck
