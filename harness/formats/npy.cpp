// NumPy's .npy format, versions 1 to 3: a Python dictionary, then the raw elements.

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/text.hpp"
#include "harness/formats/gauges.hpp"
#include "harness/formats/lines.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/formats/numbers.hpp"

namespace vclcheck {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

constexpr std::string_view kNpyMagic = "\x93NUMPY";
/// In the order of ScalarType. NumPy has no bf16, and saves that of ml_dtypes as two raw bytes.
constexpr std::array<std::string_view, 9> kDtypes{"f4", "f8",  "i4", "i8", "u4",
                                                  "c8", "c16", "f2", "V2"};

std::string_view take(std::string_view& rest, std::size_t size) {
  if (rest.size() < size) throw FormatError(0, "is cut off inside its header");
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

std::uint64_t little_endian(const void* data, std::size_t size) {
  std::uint64_t word = 0;
  std::memcpy(&word, data, size);
  return word;
}

/// The header from the value of `key` on.
std::string_view header_value(std::string_view header, const std::string& key) {
  const std::size_t at = std::min(header.find('\'' + key + '\''), header.find('"' + key + '"'));
  const std::size_t colon = header.find(':', at);
  if (colon == std::string_view::npos) throw FormatError(0, "its header lacks '" + key + "'");
  return trimmed(header.substr(colon + 1));
}

/// A stack has the extent of its matrices, one below the other.
std::pair<Extent, Leading> extent_and_leading_in(std::string_view header) {
  const std::string_view value = header_value(header, "shape");
  const std::size_t end = value.find(')');
  if (end == std::string_view::npos || value.front() != '(') {
    throw FormatError(0, "its shape is no tuple");
  }
  std::string list(value.substr(1, end - 1));
  std::replace_if(list.begin(), list.end(), boost::is_any_of(",L"), ' ');
  std::vector<std::size_t> sizes;
  for (const std::string_view word : words_of(list)) {
    const auto size = parse_real(word, 0);
    if (!size || !(size->re >= 0 && size->re <= kMaxElements) || !size->is_whole) {
      throw FormatError(0, fmt::format("its shape holds {}; the limit is {} elements",
                                       excerpt(word), kMaxElements));
    }
    sizes.push_back(static_cast<std::size_t>(size->re));
  }
  constexpr std::size_t kMostDimensions = 6;
  if (sizes.size() > kMostDimensions) {
    throw FormatError(0, fmt::format("has {} dimensions; for a stack of matrices, save "
                                     "a.reshape(-1, *a.shape[-2:])",
                                     sizes.size()));
  }
  const Leading leading(sizes.begin(), sizes.size() < 2 ? sizes.begin() : sizes.end() - 2);
  const Extent extent =
      sizes.size() < 2
          ? Extent::vector(sizes.empty() ? 1 : sizes[0])
          : Extent::matrix(matrices_in(leading) * sizes[sizes.size() - 2], sizes.back());
  if (!extent.within(kMaxElements)) {
    throw FormatError(0,
                      fmt::format("is {}; the limit is {} elements", extent.text(), kMaxElements));
  }
  return {extent, leading};
}

struct Dtype {
  std::string_view code;  ///< Such as "f8".
  std::size_t size = 0;
  bool big_endian = false;
};

Dtype dtype_in(std::string_view header) {
  constexpr std::array<std::string_view, 6> kWidened{"b1", "i1", "u1", "i2", "u2", "u8"};
  const std::string_view value = header_value(header, "descr");
  const std::string_view text = value.substr(0, value.find_first_of("'\"", 1) + 1);
  const std::string_view code = text.size() > 3 ? text.substr(2, text.size() - 3) : "";
  if ((!contains(kDtypes, code) && !contains(kWidened, code)) ||
      !boost::is_any_of("<>|=")(text[1])) {
    throw FormatError(0, fmt::format("its element type {} is no float, integer or complex number "
                                     "of up to 64 bits; save a.astype(float), or a.astype(complex)",
                                     excerpt(text)));
  }
  return {code, std::stoul(std::string(code.substr(1))), text[1] == '>'};
}

Array decoded(Bytes bytes, const Dtype& dtype, Extent extent) {
  const auto word = static_cast<std::ptrdiff_t>(dtype.size / (dtype.code[0] == 'c' ? 2 : 1));
  for (auto at = bytes.begin(); dtype.big_endian && at != bytes.end(); at += word) {
    std::reverse(at, at + word);
  }
  if (const auto* own = std::find(kDtypes.begin(), kDtypes.end(), dtype.code);
      own != kDtypes.end()) {
    Array array(static_cast<ScalarType>(own - kDtypes.begin()), {});
    array.extent = extent;
    array.bytes = std::move(bytes);
    return array;
  }
  const auto value_at = [&](std::size_t i) -> Wide {
    const std::uint64_t bits = little_endian(&bytes[i * dtype.size], dtype.size);
    const bool negative = dtype.code[0] == 'i' && bits >> (8 * dtype.size - 1) != 0;
    return negative ? Wide(Wide(bits) - (std::uint64_t{1} << (8 * dtype.size))) : Wide(bits);
  };
  ScalarType type = ScalarType::I64;
  for (std::size_t i = 0; dtype.code == "u8" && i < extent.count(); ++i) {
    if (value_at(i) > format_of(ScalarType::I64).highest) type = ScalarType::F64;
  }
  Array array(type, extent);
  for (std::size_t i = 0; i < extent.count(); ++i) array.set(i, value_at(i));
  return array;
}

/// There, the first index runs fastest.
Array from_fortran_order(const Array& stored, Leading axes) {
  axes.push_back(stored.extent.rows / matrices_in(axes));
  return gather(stored, stored.extent, [&](std::size_t row, std::size_t index) {
    for (auto size = axes.rbegin(); size != axes.rend(); row /= *size++)
      index = index * *size + row % *size;
    return index;
  });
}

/// Leaves the elements in `content`.
std::string_view take_header(std::string_view& content) {
  if (!boost::starts_with(content, kNpyMagic)) {
    throw FormatError(0, "does not start like a .npy file; write it with numpy.save");
  }
  const int version = static_cast<unsigned char>(take(content, 8)[6]);
  if (version < 1 || version > 3)
    throw FormatError(0, fmt::format("has the unknown version {}", version));
  const std::string_view length = take(content, version == 1 ? 2 : 4);
  return take(content, little_endian(length.data(), length.size()));
}

}  // namespace

std::string npy_text(std::string_view content) {
  take_header(content);
  return boost::erase_all_copy(std::string(content), std::string(1, '\0'));
}

std::uintmax_t announced_npy_size(std::string_view start) {
  std::string_view rest = start;
  const std::string_view header = take_header(rest);
  const std::size_t count = extent_and_leading_in(header).first.count();
  // However few bytes an element has here, the reference holds it in several wide numbers.
  require_memory(count * 4 * sizeof(Wide));
  return start.size() - rest.size() + count * dtype_in(header).size;
}

Operand parse_npy(std::string_view content) {
  const std::string_view header = take_header(content);
  const Dtype dtype = dtype_in(header);
  const auto [extent, leading] = extent_and_leading_in(header);
  const std::string_view order = header_value(header, "fortran_order");
  if (!boost::starts_with(order, "True") && !boost::starts_with(order, "False")) {
    throw FormatError(0, "its fortran_order is neither True nor False");
  }
  if (content.size() != extent.count() * dtype.size) {
    throw FormatError(0, fmt::format("holds {} bytes of data, but its header announces {}",
                                     content.size(), extent.count() * dtype.size));
  }
  const auto* data = reinterpret_cast<const std::byte*>(content.data());
  Array array = decoded({data, data + content.size()}, dtype, extent);
  if (order.front() == 'T' && extent.is_matrix && extent.count() > 0)
    array = from_fortran_order(array, leading);
  return {std::move(array), std::nullopt, false, leading};
}

std::string npy_content(const Array& array, const Leading& leading) {
  // NumPy has none of these, and float holds them exactly.
  if (array.type == ScalarType::BF16 || is_fp8(array.type))
    return npy_content(in_type(array, ScalarType::F32), leading);
  const Extent& extent = array.extent;
  std::string shape;
  for (const std::size_t size : leading) shape += fmt::format("{}, ", size);
  shape += fmt::format("{},", extent.rows / matrices_in(leading));
  if (extent.is_matrix) shape += " " + std::to_string(extent.cols);
  std::string header = fmt::format(
      "{{'descr': '<{}', 'fortran_order': False, 'shape': ({}), }}",
      array.type == ScalarType::I8 ? "i1" : kDtypes.at(static_cast<std::size_t>(array.type)),
      shape);
  constexpr char kHeaderLength = 118;  // With the ten bytes before it, a multiple of 64.
  header.resize(kHeaderLength - 1, ' ');
  std::string content =
      std::string(kNpyMagic) + std::string{1, 0, kHeaderLength, 0} + header + '\n';
  return content.append(reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size());
}

}  // namespace vclcheck
