#include "backends/worker/operands.hpp"

// Operations that rewrite two vectors at once.
namespace vclcheck::ops::pairs {

const Implementation kSwap("swap", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    auto x = job.vector<decltype(zero)>("x");
    auto y = job.vector<decltype(zero)>("y");
    viennacl::swap(x, y);
  });
});

const Implementation kRotate("rotate", [](Job& job) {
  visit_number(job.type(), [&](auto zero) {
    using T = decltype(zero);
    auto x = job.vector<T>("x");
    auto y = job.vector<T>("y");
    viennacl::linalg::plane_rotation(x, y, job.scalar<T>("alpha"), job.scalar<T>("beta"));
  });
});

}  // namespace vclcheck::ops::pairs
