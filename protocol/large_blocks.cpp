// Replaces operator new in the harness and the workers. With large operands, most of their time
// would go to the page faults of fresh memory, which one thread takes one small page at a time.

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <future>
#include <new>
#include <vector>

namespace {

constexpr std::size_t kPage = 4096;
constexpr std::size_t kLargeBlock = std::size_t{4} << 20U;
constexpr std::size_t kLeastForAThread = std::size_t{16} << 20U;
constexpr std::size_t kMostThreads = 8;

void ask_for_huge_pages(char* block, std::size_t size) {
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(block) % kPage;
  ::madvise(block - lead, size + lead, MADV_HUGEPAGE);
}

void touch_in_parallel(volatile char* block, std::size_t size) {
  const std::size_t threads = std::min(size / kLeastForAThread, kMostThreads);
  std::vector<std::future<void>> parts;
  for (std::size_t part = 0; threads > 1 && part < threads; ++part) {
    parts.push_back(std::async([start = block + size / threads * part, length = size / threads] {
      for (std::size_t at = 0; at < length; at += kPage) start[at] = 0;
    }));
  }
}

}  // namespace

// Inlined here, these would look to the compiler like a mismatch of new and free.
[[gnu::noinline]] void* operator new(std::size_t size) {
  auto* const block = static_cast<char*>(std::malloc(std::max<std::size_t>(size, 1)));
  if (block == nullptr) throw std::bad_alloc();
  if (size >= kLargeBlock) {
    ask_for_huge_pages(block, size);
    touch_in_parallel(block, size);
  }
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}
