#include "backends/libraries/clblast/transfers.hpp"

namespace vclcheck::clblast {
namespace {

/// Calls `use` with each element's first byte among the elements, and in the buffer.
template <typename Use>
void for_each_element(const Buffer& buffer, Use use) {
  const Placement& place = buffer.placement;
  const std::size_t size = size_of(buffer.type);
  for (std::size_t i = 0; i < place.count(); ++i)
    use(i * size, place.offset(i / place.cols.size, i % place.cols.size) * size);
}

}  // namespace

void upload(const Job& job, contract::Role role, const Bytes& elements) {
  const Buffer& buffer = job.buffer(role);
  Bytes whole = job.sent_bytes(role);
  for_each_element(buffer, [&](std::size_t packed, std::size_t placed) {
    std::memcpy(&whole.at(placed), &elements.at(packed), size_of(buffer.type));
  });
  job.memory(role).write(0, whole.size(), whole.data());
}

Bytes download(const Job& job, contract::Role role) {
  const Buffer& buffer = job.buffer(role);
  Bytes whole(buffer.placement.stored_count() * size_of(buffer.type));
  job.memory(role).read(0, whole.size(), whole.data());
  Bytes elements(buffer.placement.count() * size_of(buffer.type));
  for_each_element(buffer, [&](std::size_t packed, std::size_t placed) {
    std::memcpy(&elements.at(packed), &whole.at(placed), size_of(buffer.type));
  });
  return elements;
}

void clear(const Job& job, contract::Role role) {
  Bytes elements(job.placement(role).count() * size_of(job.type()));
  visit_real(job.type(), [&](auto zero) {
    const auto negative = -zero;
    for (std::size_t at = 0; at < elements.size(); at += sizeof negative)
      std::memcpy(&elements[at], &negative, sizeof negative);
  });
  upload(job, role, elements);
}

}  // namespace vclcheck::clblast
