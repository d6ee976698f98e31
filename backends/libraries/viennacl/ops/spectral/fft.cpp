#include <viennacl/fft.hpp>
#include <viennacl/matrix_proxy.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/fourier.hpp"

// ViennaCL takes complex numbers as interleaved reals, which is how the harness sends them.
namespace vclcheck::ops::fft {

using contract::Fft;

template <typename T, typename Container, typename... Batch>
void transform(Job& job, const Fft& call, Container& input, Container& result, Batch... batch) {
  const T sign = call.backward ? 1 : -1;
  if (call.method == Fft::Method::InPlace) {
    result = input;
    viennacl::inplace_fft(result, batch..., sign);
  } else {
    watch(job, call.first(), input.handle());
    job.timed([&] { viennacl::fft(input, result, batch..., sign); });
  }
}

template <typename T>
void transform_vector(Job& job, const Fft& call) {
  viennacl::vector<T> x(vector_of<T>(job, kX));
  viennacl::vector<T> result(vector_of<T>(job, kResult));
  if (call.method == Fft::Method::Bluestein) {
    viennacl::linalg::bluestein(x, result, 1);
  } else if (call.method == Fft::Method::RealInput) {
    viennacl::vector<T> complex(result);
    viennacl::linalg::real_to_complex(x, complex, x.size());
    transform<T>(job, call, complex, result, 1);
  } else {
    transform<T>(job, call, x, result, 1);
  }
  assign_result<T>(job, kResult, result);
}

void run_transform(Job& job, const Fft& call) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    if (!call.matrices) return transform_vector<T>(job, call);
    auto a = working_copy<T>(job, kA);
    viennacl::matrix<T> result(a.size1(), a.size2());
    transform<T>(job, call, a, result);
    assign_result<T>(job, kResult, result);
  });
}

void convolve(Job& job, const contract::Convolve& /*call*/) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    viennacl::vector<T> x(vector_of<T>(job, kX));
    viennacl::vector<T> y(vector_of<T>(job, kY));
    viennacl::vector<T> result(vector_of<T>(job, kResult));
    viennacl::linalg::convolve(x, y, result);
    assign_result<T>(job, kResult, result);
  });
}

void transpose(Job& job, const contract::FftTranspose& call) {
  visit_real(job.type(), [&](auto zero) {
    using T = decltype(zero);
    // It takes a square of reals, and transposes the complex square in its upper half.
    const auto given = matrix_of<T>(job, kA);
    viennacl::matrix<T> a(given.size2(), given.size2());
    viennacl::matrix<T> other(a);
    const viennacl::range rows(0, given.size1());
    const viennacl::range cols(0, given.size2());
    static_cast<viennacl::matrix_base<T>&&>(viennacl::project(a, rows, cols)) = given;
    call.in_place ? viennacl::linalg::transpose(a) : viennacl::linalg::transpose(a, other);
    assign_result<T>(job, kResult, viennacl::project(call.in_place ? a : other, rows, cols));
  });
}

template <typename Contract>
Offering<Contract> for_complex() {
  return {{ScalarType::C32, ScalarType::C64}, kLayout};
}

const Implementation kRowMajor(
    [] { return for_complex<Fft>().only(&Fft::layout, contract::Layout::Row); }, run_transform);
const Implementation kOfVector([] { return for_complex<Fft>().only(&Fft::matrices, false); },
                               run_transform);
const Implementation kConvolve(for_complex<contract::Convolve>, convolve);
const Implementation kTranspose(
    [] {
      return for_complex<contract::FftTranspose>().only(&contract::FftTranspose::layout,
                                                        contract::Layout::Row);
    },
    transpose);

}  // namespace vclcheck::ops::fft
