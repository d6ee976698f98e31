#include <vclcheck/gtest.hpp>

#include <array>
#include <boost/numeric/ublas/matrix.hpp>
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/matrix.hpp>
#include <viennacl/matrix_proxy.hpp>

namespace {

using testing::Not;
using vclcheck::IsCorrect;

template <typename Matrix>
Matrix filled(std::size_t rows, std::size_t cols) {
  Matrix matrix(rows, cols);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < cols; ++j) matrix(i, j) = 1 / static_cast<float>(1 + i + 3 * j);
  }
  return matrix;
}

TEST(Product, OfRawPointers) {
  const std::array<float, 6> a{1, 2, 3, 4, 5, 6};
  const std::array<float, 3> x{1, 0, 2};
  const std::array<float, 2> y{7, 16};
  const auto result = vclcheck::view(y.data(), {2});

  EXPECT_THAT(result, IsCorrect("gemv", {{"a", vclcheck::view(a.data(), {2, 3})}, {"x", x}}));
  EXPECT_THAT(result,
              Not(IsCorrect("gemv", {{"a", vclcheck::column_major(a.data(), 2, 3)}, {"x", x}})));
  EXPECT_THROW(vclcheck::judge("gemv", result, {{"x", x}}), std::invalid_argument);
}

TEST(Product, OfUblas) {
  using Matrix = boost::numeric::ublas::matrix<float>;
  const auto a = filled<Matrix>(5, 7);
  const Matrix c = 2 * prod(a, trans(a));

  EXPECT_THAT(c, IsCorrect("gemm", {{"a", a}, {"b", a}, {"trans_b", true}, {"alpha", 2.0}}));
  EXPECT_THAT(c, Not(IsCorrect("a @ a.T", {{"a", a}})));
}

TEST(Product, OfViennaCl) {
  auto whole = filled<viennacl::matrix<float, viennacl::column_major>>(9, 9);
  const auto a = project(whole, viennacl::range(1, 6), viennacl::range(2, 9));
  const viennacl::vector<float> x = viennacl::scalar_vector<float>(7, 0.3F);
  const viennacl::vector<float> y = viennacl::linalg::prod(a, x);
  const viennacl::scalar<float> square = viennacl::linalg::inner_prod(y, y);

  EXPECT_THAT(vclcheck::view(y), IsCorrect("a @ x", {{"a", a}, {"x", x}}));
  EXPECT_THAT(square, IsCorrect("dot", {{"x", y}, {"y", y}}));
}

}  // namespace
