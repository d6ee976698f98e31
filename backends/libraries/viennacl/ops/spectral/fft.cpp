#include <viennacl/fft.hpp>

#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/spectral.hpp"

// ViennaCL takes complex numbers as interleaved reals, which is how the harness sends them.
namespace vclcheck::ops::fft {

using contract::Fft;

template <typename T>
void transform(Job& job, const Fft& call) {
  const T sign = call.backward ? 1 : -1;
  if (call.matrices) {
    auto a = working_copy<T>(job, kA);
    viennacl::matrix<T> result(a.size1(), a.size2());
    watch(job, kA, a.handle());
    job.timed([&] { viennacl::fft(a, result, sign); });
    assign_result<T>(job, kResult, result);
  } else {
    viennacl::vector<T> x(vector_of<T>(job, kX));
    viennacl::vector<T> result(vector_of<T>(job, kResult));
    watch(job, kX, x.handle());
    job.timed([&] { viennacl::fft(x, result, 1, sign); });
    assign_result<T>(job, kResult, result);
  }
}

void run(Job& job, const Fft& call) {
  visit_real(job.type(), [&](auto zero) { transform<decltype(zero)>(job, call); });
}

Offering<Fft> for_complex() {
  return {{ScalarType::C32, ScalarType::C64}, kLayout};
}

const Implementation kRowMajor(
    [] { return for_complex().only(&Fft::layout, contract::Layout::Row); }, run);
const Implementation kOfVector([] { return for_complex().only(&Fft::matrices, false); }, run);

}  // namespace vclcheck::ops::fft
