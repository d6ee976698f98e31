#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

/// Arrays as the judge takes them. This header includes neither uBLAS nor ViennaCL.
namespace vclcheck {

enum class DataType : std::uint8_t { F32, F64, I32, I64, U32, C32, C64, F16, BF16, E4M3, E5M2, I8 };

/// Values in the host's memory. Axes before the last two make a stack of matrices.
struct ArrayView {
  const void* data = nullptr;
  DataType type = DataType::F32;
  std::vector<std::size_t> shape{};
  std::vector<std::ptrdiff_t> strides{};  ///< In elements. Without them it is dense and row-major.
  std::shared_ptr<const void> owner{};    ///< If the view holds a copy.
};

template <typename T>
constexpr DataType data_type_of() {
  if constexpr (std::is_same_v<T, float>) {
    return DataType::F32;
  } else if constexpr (std::is_same_v<T, double>) {
    return DataType::F64;
  } else if constexpr (std::is_same_v<T, std::complex<float>>) {
    return DataType::C32;
  } else if constexpr (std::is_same_v<T, std::complex<double>>) {
    return DataType::C64;
  } else if constexpr (std::is_same_v<T, std::uint32_t>) {
    return DataType::U32;
  } else {
    static_assert(std::is_integral_v<T> && std::is_signed_v<T> && sizeof(T) != 2,
                  "for any other type, write ArrayView{data, DataType::F16, shape}");
    return sizeof(T) == 1 ? DataType::I8 : (sizeof(T) == 4 ? DataType::I32 : DataType::I64);
  }
}

template <typename T>
ArrayView view(const T* data, std::vector<std::size_t> shape,
               std::vector<std::ptrdiff_t> strides = {}) {
  return {data, data_type_of<T>(), std::move(shape), std::move(strides)};
}

/// Without a leading dimension, the columns follow each other.
template <typename T>
ArrayView column_major(const T* data, std::size_t rows, std::size_t cols,
                       std::size_t leading_dimension = 0) {
  return view(data, {rows, cols},
              {1, static_cast<std::ptrdiff_t>(leading_dimension != 0 ? leading_dimension : rows)});
}

namespace detail {

/// Of several overloads that fit, the one with the highest rank is taken.
template <int N>
struct Rank : Rank<N - 1> {};
template <>
struct Rank<0> {};

template <typename T>
ArrayView holding(std::vector<T> values, std::vector<std::size_t> shape,
                  const std::vector<std::size_t>& strides = {}, std::size_t first = 0) {
  const auto held = std::make_shared<const std::vector<T>>(std::move(values));
  return {held->data() + first,
          data_type_of<T>(),
          std::move(shape),
          {strides.begin(), strides.end()},
          held};
}

/// The whole buffer of a ViennaCL object, in one transfer.
template <typename Object>
auto downloaded(const Object& object) {
  std::vector<typename Object::cpu_value_type> values(object.handle().raw_size() /
                                                      sizeof(typename Object::cpu_value_type));
  if (!values.empty())
    memory_read(object.handle(), 0, values.size() * sizeof(values[0]), values.data());
  return values;
}

template <typename M>
auto view_of(const M& m, Rank<5> /*ViennaCL's matrix*/)
    -> decltype(m.internal_size1(), ArrayView()) {
  const std::size_t row = m.row_major() ? m.internal_size2() : 1;
  const std::size_t col = m.row_major() ? 1 : m.internal_size1();
  return holding(downloaded(m), {m.size1(), m.size2()}, {row * m.stride1(), col * m.stride2()},
                 row * m.start1() + col * m.start2());
}

template <typename V>
auto view_of(const V& v, Rank<4> /*ViennaCL's vector*/)
    -> decltype(v.internal_size(), ArrayView()) {
  return holding(downloaded(v), {v.size()}, {v.stride()}, v.start());
}

template <typename M>
auto view_of(const M& m, Rank<3> /*uBLAS's matrix*/) -> decltype(m.size1(), ArrayView()) {
  std::vector<typename M::value_type> values;
  for (std::size_t i = 0; i < m.size1(); ++i) {
    for (std::size_t j = 0; j < m.size2(); ++j) values.push_back(m(i, j));
  }
  return holding(std::move(values), {m.size1(), m.size2()});
}

template <typename V>
auto view_of(const V& v, Rank<2> /*any other vector*/) -> decltype(v.size(), ArrayView()) {
  std::vector<typename V::value_type> values(v.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = v[i];
  return holding(std::move(values), {v.size()});
}

template <typename S>
auto view_of(const S& s, Rank<1> /*ViennaCL's scalar*/) -> decltype(s.handle(), ArrayView()) {
  return holding(std::vector<typename S::value_type>{s}, {});
}

template <typename T>
ArrayView view_of(const T& number, Rank<0> /*a number*/) {
  return holding(std::vector<T>{number}, {});
}

}  // namespace detail

/// A copy of a matrix, vector or scalar of uBLAS or ViennaCL, of a std::vector, or of a number.
template <typename Object>
ArrayView view(const Object& object) {
  if constexpr (std::is_same_v<Object, ArrayView>) {
    return object;
  } else {
    return detail::view_of(object, detail::Rank<5>());
  }
}

}  // namespace vclcheck
