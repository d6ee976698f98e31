#include "protocol/link.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "protocol/version.hpp"

namespace vclcheck {
namespace {

constexpr std::string_view kMark = "VCLINK";
constexpr std::size_t kKeptNoise = 2000;

struct FrameHeader {
  std::array<char, kMark.size()> mark;
  std::array<char, 2> version;
  std::uint32_t kind;
  std::uint32_t size;
  /// What a login script's job prints may land inside a frame, and must not pass for a result.
  std::uint64_t checksum;
};

/// A content is a row of these, each followed by its new bytes. No element is longer than a block.
struct Run {
  std::uint32_t new_bytes;
  std::uint32_t repeats;  ///< Of the last block.
};
constexpr std::size_t kBlock = 16;

template <typename T>
T record_at(std::string_view bytes, std::size_t at) {
  T record{};
  std::memcpy(&record, bytes.data() + at, sizeof record);
  return record;
}

std::uint64_t checksum_of(std::string_view bytes) {
  std::uint64_t sum = 0;
  std::uint64_t weighted = 0;
  std::size_t at = 0;
  for (; at + sizeof sum <= bytes.size(); at += sizeof sum)
    weighted += sum += record_at<std::uint64_t>(bytes, at);
  for (; at < bytes.size(); ++at) weighted += sum += static_cast<unsigned char>(bytes[at]);
  return weighted ^ (sum << 1U);
}

void append_runs(std::string& to, std::string_view content) {
  const auto repeats_at = [&](std::size_t at) {
    return at + kBlock <= content.size() &&
           std::memcmp(&content[at - kBlock], &content[at], kBlock) == 0;
  };
  for (std::size_t start = 0; start < content.size();) {
    std::size_t end = start + kBlock;
    while (end < content.size() && !repeats_at(end)) end += kBlock;
    end = std::min(end, content.size());
    Run run{static_cast<std::uint32_t>(end - start), 0};
    for (; repeats_at(end); end += kBlock) ++run.repeats;
    to.append(reinterpret_cast<const char*>(&run), sizeof run)
        .append(content.substr(start, run.new_bytes));
    start = end;
  }
}

[[noreturn]] void refuse_frame() {
  throw ProtocolError("garbled data");
}

}  // namespace

std::string expanded_runs(std::string_view runs) {
  std::size_t size = 0;
  for (std::size_t at = 0; at < runs.size();) {
    if (runs.size() - at < sizeof(Run)) refuse_frame();
    const auto run = record_at<Run>(runs, at);
    at += sizeof run + run.new_bytes;
    size += run.new_bytes + std::size_t{run.repeats} * kBlock;
    if (at > runs.size() || size > Frame::kMostBytes || (run.repeats > 0 && run.new_bytes < kBlock))
      refuse_frame();
  }
  std::string content(size, '\0');
  char* out = content.data();
  for (std::size_t at = 0; at < runs.size();) {
    const auto run = record_at<Run>(runs, at);
    out = std::copy_n(runs.data() + at + sizeof run, run.new_bytes, out);
    at += sizeof run + run.new_bytes;
    if (run.repeats == 0) continue;
    const auto block = record_at<std::array<char, kBlock>>(runs, at - kBlock);
    for (std::uint32_t i = 0; i < run.repeats; ++i, out += kBlock) std::memcpy(out, &block, kBlock);
  }
  return content;
}

void append_frame(std::string& to, Frame::Kind kind, std::string_view content) {
  const std::size_t start = to.size();
  to.resize(start + sizeof(FrameHeader));
  append_runs(to, content);
  const std::string_view runs = std::string_view(to).substr(start + sizeof(FrameHeader));
  FrameHeader header{{},
                     {'0' + kProtocolVersion / 10, '0' + kProtocolVersion % 10},
                     static_cast<std::uint32_t>(kind),
                     static_cast<std::uint32_t>(runs.size()),
                     checksum_of(runs)};
  kMark.copy(header.mark.data(), kMark.size());
  std::memcpy(&to[start], &header, sizeof header);
}

void FrameReader::add(std::string_view bytes) {
  pending_.erase(0, std::exchange(used_, 0)).append(bytes);
}

std::optional<Frame> FrameReader::next() {
  std::string_view rest = std::string_view(pending_).substr(used_);
  const std::size_t skipped =
      std::min(rest.find(kMark), rest.size() - std::min(rest.size(), kMark.size()));
  noise_.append(rest.substr(0, skipped));
  noise_.erase(0, noise_.size() - std::min(noise_.size(), kKeptNoise));
  used_ += skipped;
  rest.remove_prefix(skipped);
  if (rest.size() < sizeof(FrameHeader)) return std::nullopt;

  const auto header = record_at<FrameHeader>(rest, 0);
  const auto version =
      static_cast<unsigned>(10 * (header.version[0] - '0') + header.version[1] - '0');
  if (version != kProtocolVersion && version < 100) refuse_version(version);
  if (version != kProtocolVersion || header.kind > static_cast<std::uint32_t>(Frame::Kind::Beat) ||
      header.size > 2 * Frame::kMostBytes)
    refuse_frame();
  if (rest.size() - sizeof header < header.size) return std::nullopt;
  const std::string_view runs = rest.substr(sizeof header, header.size);
  if (checksum_of(runs) != header.checksum) refuse_frame();
  used_ += sizeof header + runs.size();
  return Frame{static_cast<Frame::Kind>(header.kind), expanded_runs(runs)};
}

std::string FrameReader::noise() const {
  const std::string rest = pending_.substr(used_, kMark.size());
  return rest == kMark ? noise_ : noise_ + rest;
}

void flip_against(const std::vector<Buffer>& sent, std::vector<Buffer>& returned) {
  for (std::size_t i = 0; i < std::min(sent.size(), returned.size()); ++i) {
    const std::size_t size = returned[i].bytes.size();
    if (size != sent[i].size() || size > kMostFlippedBytes) continue;
    const std::shared_ptr<const Bytes> old = sent[i].content();
    const std::byte* const from = old->data();
    std::byte* const to = returned[i].bytes.data();
    for (std::size_t at = 0; at < size; ++at) to[at] ^= from[at];
  }
}

}  // namespace vclcheck
