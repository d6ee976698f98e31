#include <viennacl/fft.hpp>

#include "backends/worker/operands.hpp"

// ViennaCL takes complex numbers as interleaved reals, which is how the harness sends them.
namespace vclcheck::ops::fft {

template <typename T>
void run(Job& job) {
  const T sign = job.parameters().flag("backward") ? 1 : -1;
  if (job.has("a")) {
    auto a = working_copy<T>(job, "a");
    viennacl::matrix<T> result(a.size1(), a.size2());
    job.watch("a", a.handle());
    job.timed([&] { viennacl::fft(a, result, sign); });
    assign_result<T>(job, "result", result);
  } else {
    viennacl::vector<T> x(job.vector<T>("x"));
    viennacl::vector<T> result(job.vector<T>("result"));
    job.watch("x", x.handle());
    job.timed([&] { viennacl::fft(x, result, 1, sign); });
    assign_result<T>(job, "result", result);
  }
}

const Implementation kImplementation("fft", [](Job& job) {
  visit_real(job.type(), [&](auto zero) { run<decltype(zero)>(job); });
});

}  // namespace vclcheck::ops::fft
