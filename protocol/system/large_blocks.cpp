// Replaces operator new in the harness and the workers. With large operands, most of their time
// would go to the page faults of fresh memory, one small page at a time.

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr std::size_t kPage = 4096;
constexpr std::size_t kLargeBlock = std::size_t{4} << 20U;

void ask_for_huge_pages(char* block, std::size_t size) {
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(block) % kPage;
  ::madvise(block - lead, size + lead, MADV_HUGEPAGE);
}

}  // namespace

// Inlined here, these would look to the compiler like a mismatch of new and free.
[[gnu::noinline]] void* operator new(std::size_t size) {
  auto* const block = static_cast<char*>(std::malloc(std::max<std::size_t>(size, 1)));
  if (block == nullptr) throw std::bad_alloc();
  if (size >= kLargeBlock) ask_for_huge_pages(block, size);
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}
