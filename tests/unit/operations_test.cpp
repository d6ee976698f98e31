#include "tests/unit/judging.hpp"

namespace vclcheck::operations_test {

/// Small cases of every operation, with answers that are worked out on paper.
std::vector<std::pair<std::string, Answer>> examples() {
  const auto result = [](Values values) { return Answer{{"result", std::move(values)}}; };
  const auto sparse = [](Values values) {
    return Answer{{"result.starts", {0, 1, 2}},
                  {"result.columns", {1, 1}},
                  {"result.values", std::move(values)}};
  };
  return {
      {"op='assign'\npattern='halves'\nx=[1, 2]", {{"x", {2, 2}}}},
      {"op='axpy'\nalpha=0.5\nx=[1, -3]\ny=[2, 4]", {{"y", {2.5, 2.5}}}},
      {"op='compare'\nx=[1, 2]\ny=[1, 3]", result({-1})},
      {"op='convert'\nto='i32'\nx=[-1.5, 7]", result({-1, 7})},
      {"op='copy'\nx=[1, -2]", {{"uploaded", {1, -2}}, {"copied", {1, -2}}, {"result", {1, -2}}}},
      {"op='diagonal'\nx=[3, -2]", result({3, 0, 0, -2})},
      {"op='dot'\nx=[0.5, 2]\ny=[3, 4]", result({9.5})},
      {"op='eigenvalues'\na=[[34, 12], [12, 41]]",
       {{"values", {25, 50}}, {"vectors", {0.8, 0.6, -0.6, 0.8}}}},
      {"op='elementwise'\nfunction='divide'\nx=[-1, 3]\ny=[3, 4]", result({-1.0 / 3, 0.75})},
      {"op='equal'\nx=[1, nan, -3]\ny=[1, nan, -4]", result({2})},
      {"op='extract'\npart='column'\nindex=1\na=[[1, 2], [3, 4]]", result({2, 4})},
      {"op='fft'\nx=[1, 2]", result({3, 0, -1, 0})},
      {"op='fill'\nalpha=-7\nx=[1, 2]", {{"x", {-7, -7}}}},
      {"op='gemm'\na=[[1, 2]]\nb=[[-3, 4], [-5, 6]]", result({-13, 16})},
      {"op='gemm'\na=[[0.5, 2]]\nb=[[-3, 4], [-5, 6]]", result({-11.5, 14})},
      {"op='gemv'\nbeta=2\na=[[0.5, 2], [1, 1]]\nx=[1, 3]\ny=[1, -1]", result({8.5, 2})},
      {"op='inverse'\na=[[-4, 1], [-2, 1]]", result({-0.5, 0.5, -1, 2})},
      {"op='inverse'\nmethod='cholesky'\na=[[2, 1], [1, 1]]",
       {{"a", {1, -1, -1, 2}}, {"indefinite", {0}}}},
      {"op='iterative'\nresidual=1e-5\na=[[2, 1], [1, 3]]\ny=[0, 5]", result({-1, 2})},
      {"op='lu'\na=[[-4, 1], [-2, 1]]", {{"result", {-4, 1, 0.5, 0.5}}, {"pivots", {0, 1}}}},
      {"op='lu'\ntype='c64'\na=[[1, 2], [{im=2}, 2]]",
       {{"result", {0, 2, 2, 0, 0, -0.5, 2, 1}}, {"pivots", {1, 1}}}},
      {"op='cholesky'\na=[[4, 2], [2, 10]]", {{"result", {2, 2, 1, 3}}, {"indefinite", {0}}}},
      {"op='cholesky'\ntype='c32'\ntriangle='upper'\na=[[4, {im=2}], [{im=-2}, 10]]",
       {{"result", {2, 0, 0, 1, 0, -2, 3, 0}}, {"indefinite", {0}}}},
      {"op='symm'\nalpha=0.5\ntriangle='upper'\na=[[1, 2], [9, 3]]\nx=[1, -1]",
       result({-0.5, -0.5})},
      {"op='hemm'\nside='right'\na=[[{re=1, im=9}, 9], [{im=1}, 2]]\nb=[[1, 3]]",
       result({1, 3, 6, -1})},
      {"op='syrk'\nbeta=0.5\na=[[1], [2]]\nc=[[2, 3], [4, 6]]", result({2, 3, 4, 7})},
      {"op='herk'\nalpha={im=1}\na=[[{re=1, im=2}]]\nb=[[3]]\nc=[[5]]", result({-12, 0})},
      {"op='trmm'\ntriangle='unit_upper'\ntrans_a=true\na=[[9, 9], [2, 9]]\nx=[0.5, 3]",
       result({6.5, 3})},
      {"op='triangular_solve'\nside='right'\nalpha=2\na=[[2, 9], [1, 4]]\nb=[[0, 4]]",
       result({-1, 2})},
      {"op='triangular_solve'\ntype='c32'\ntrans_a=true\nconj_a=true\na=[[{im=2}]]\ny=[{re=4, "
       "im=2}]",
       result({-1, 2})},
      {"op='solve'\nmethod='cholesky'\na=[[2, 1], [1, 3]]\ny=[0, 5]", result({-1, 2})},
      {"op='inverse'\ntype='c64'\na=[[1, {im=1}], [0, 2]]", result({1, 0, 0, -0.5, 0, 0, 0.5, 0})},
      {"op='inverse'\nbatch=2\na=[[2], [-4]]", result({0.5, -0.25})},
      {"op='gemm'\ntype='c32'\nalpha={re=0.5, im=1}\ntrans_b=true\nconj_b=true\na=[[{re=1, "
       "im=2}]]\nb=[[{re=3, im=1}]]",
       result({-2.5, 7.5})},
      {"op='gemm'\nbatch=2\na=[[0.5, 1], [2, 3]]\nb=[[1], [2], [3], [4]]", result({2.5, 18})},
      {"op='gemm'\nsame_buffer=true\ntrans_b=true\na=[[0.5, 2]]", result({4.25})},
      {"op='dot'\ntype='c64'\nconj_x=true\nx=[{re=1, im=2}]\ny=[{re=3, im=1}]", result({5, -5})},
      {"op='norm'\ntype='c32'\nkind='l1'\nx=[{re=3, im=-4}]", result({7})},
      {"op='reduce'\ntype='c32'\nkind='argmax'\nx=[6, {re=3, im=-4}]", result({1})},
      {"op='scale'\ntype='c32'\nalpha={im=0.5}\nx=[{re=3, im=-4}]", result({2, 1.5})},
      {"op='svd'\na=[[3, 4]]",
       {{"sigma", {5, 0}}, {"left", {1}}, {"right", {0.6, -0.8, 0.8, 0.6}}}},
      {"op='svd'\ntype='c64'\nvectors='thin'\na=[[3], [{im=4}]]",
       {{"sigma", {5}}, {"left", {0, 0.6, -0.8, 0}}, {"right", {0, 1}}}},
      {"op='svd'\nvectors='none'\na=[[3, 4]]", {{"sigma", {5}}}},
      {"op='eigenvalues'\ntype='c32'\na=[[34, {im=12}], [{im=-12}, 41]]",
       {{"values", {25, 50}}, {"vectors", {0.8, 0, 0.6, 0, 0, 0.6, 0, -0.8}}}},
      {"op='eigenvalues'\nvalues_only=true\na=[[34, 12], [12, 41]]", {{"values", {25, 50}}}},
      {"op='qr'\ntype='c64'\na=[[3], [{im=4}]]",
       {{"factors", {-5, 0, 0, 0.5}}, {"betas", {1.6, 0}}}},
      {"op='solve'\nmethod='indefinite'\na=[[0, 9], [2, 1]]\ny=[4, 0]", result({-1, 2})},
      {"op='solve'\ntype='c32'\nmethod='indefinite'\nhermitian=true\ntriangle='upper'\na=[[0, "
       "{im=2}], [9, 0]]\ny=[4, 2]",
       result({0, 1, 0, -2})},
      {"op='inverse'\ntype='c64'\nmethod='indefinite'\na=[[0, 9], [{im=2}, 0]]",
       result({0, 0, 0, -0.5, 0, -0.5, 0, 0})},
      {"op='least_squares'\na=[[1, 0], [1, 1], [1, 2]]\ny=[6, 0, 0]", result({5, -3})},
      {"op='least_squares'\ntype='c64'\na=[[1, {im=2}]]\nb=[[5]]", result({1, 0, 0, -2})},
      {"op='least_squares'\ncutoff=1e-4\na=[[1, 2], [1, 2]]\ny=[4, 6]", result({1, 2})},
      {"op='norm'\nx=[3, -4]", result({5})},
      {"op='normalize'\nx=[1, 2, 5]", result({-1, -0.5, 1})},
      {"op='normalize'\nmethod='l2'\nx=[-3, 4]", result({-0.6, 0.8})},
      {"op='outer'\nx=[0.5, 2]\ny=[3]", result({1.5, 6})},
      {"op='qr'\na=[[3], [4]]", {{"factors", {-5, 0.5}}, {"betas", {1.6}}}},
      {"op='reduce'\nkind='min'\nx=[-2, 3]", result({-2})},
      {"op='reduce'\nkind='argmax'\nx=[-2, 3]", result({1})},
      {"op='resize'\nto=3\nx=[1, 2]", result({1, 2, 0})},
      {"op='rotate'\nalpha=0.5\nbeta=2\nx=[1]\ny=[3]", {{"x", {6.5}}, {"y", {-0.5}}}},
      {"op='roundtrip'\nx=[-1.5, 2]", result({-1.5, 2})},
      {"op='scale'\nalpha=0.5\nx=[3, -1]", result({1.5, -0.5})},
      {"op='scan'\nx=[0.5, 2]", result({0.5, 2.5})},
      {"op='solve'\na=[[2, 1], [1, 3]]\ny=[0, 5]", result({-1, 2})},
      {"op='sparse_copy'\na=[[0, 2], [0, 3]]", sparse({2, 3})},
      {"op='spgemm'\na=[[0.5, 0], [0, 2]]\nb=[[0, 3], [0, 4]]", sparse({1.5, 8})},
      {"op='spmm'\na=[[0.5, 0], [0, 2]]\nb=[[-3], [4]]", result({-1.5, 8})},
      {"op='spmv'\na=[[0.5, 0], [0, 2]]\nx=[-3, 4]", result({-1.5, 8})},
      {"op='svd'\na=[[3], [4]]",
       {{"sigma", {5, 0}}, {"left", {0.6, -0.8, 0.8, 0.6}}, {"right", {1}}}},
      {"op='combine'\nalpha=2\nalpha_as='negated_divisor'\nbeta=3\nx=[1, 5]\ny=[1, -1]",
       result({2.5, -5.5})},
      {"op='rank_one'\nalpha=2\nalpha_as='divisor'\na=[[1], [-9]]\nx=[1, 2]\ny=[3]",
       result({2.5, -6})},
      {"op='sparse_triangular_solve'\ntrans_a=true\na=[[2, 1], [9, 4]]\ny=[-2, 7]",
       result({-1, 2})},
      {"op='krylov_steps'\nsteps=1\na=[[1, 0], [0, 3]]\ny=[1, -1]", result({0.5, -0.5})},
      {"op='precondition'\na=[[2, 1], [1, 4]]\ny=[1, -2]", result({0.5, -0.5})},
      {"op='precondition'\npreconditioner='ilu0'\na=[[2, 1], [1, 3]]\ny=[0, 5]", result({-1, 2})},
      {"op='precondition'\npreconditioner='chow_patel_icc'\na=[[4, 2], [2, 4]]\ny=[0, 1.5]",
       result({-1, 2})},
      {"op='coarsen'\na=[[2, 1], [1, 2]]\ny=[3, 5]",
       {{"result", {3, 3}}, {"roots", {1, 2}}, {"aggregates", {0, 0}}}},
      {"op='bisection'\nx=[2, 2]\ny=[0, 1]", result({1, 3})},
      {"op='top_eigenvalue'\na=[[-2, 1], [1, -2]]", result({3})},
      {"op='top_eigenvalue'\nmethod='lanczos'\na=[[-2, 1], [1, -2]]", result({-1})},
      {"op='general_eigenvalues'\na=[[1, 2], [-2, 1]]",
       {{"real", {1, 1}}, {"imaginary", {2, -2}}, {"vectors", {1, 0, 0, 1}}}},
      {"op='nmf'\na=[[2], [4]]\nb=[[1], [1]]\nc=[[1]]", {{"b", {2.0 / 3, 4.0 / 3}}, {"c", {3}}}},
      {"op='convolve'\nx=[1, 2]\ny=[3, -4]", result({-5, 0, 2, 0})},
      {"op='fft_transpose'\na=[[1, {im=2}], [3, 4]]", result({1, 0, 3, 0, 0, 2, 4, 0})},
      {"op='structured_product'\nkind='vandermonde'\nx=[2, -3]\ny=[1, 0.5]", result({2, -0.5})},
      {"op='structured_product'\nkind='hankel'\nx=[1, 2, -3]\ny=[1, 2]", result({5, -4})},
      {"op='swap'\nx=[1]\ny=[2]", {{"x", {2}}, {"y", {1}}}},
      {"op='transpose'\na=[[1, 2], [3, 4]]", result({1, 3, 2, 4})},
      {"op='traverse'\norder='reverse'\nx=[1, 2]", result({2, 1})},
      {"op='triangular_solve'\na=[[2, 9], [1, 4]]\ny=[-2, 7]", result({-1, 2})}};
}

/// NaN, infinity, the wrong sign, another value of the same sign, and a slight error.
Values wrong_values(double right, bool whole) {
  if (whole) return {right + 1};
  if (right == 0) return {kNan, HUGE_VAL, 0.01};
  return {kNan, HUGE_VAL, -right, 200 * right, 1.001 * right};
}

void expect_each_wrong_value_to_fail(const Problem& problem, const Answer& right) {
  for (const Buffer& buffer : response_with(problem, right).buffers) {
    const auto found = right.find(buffer.name);
    for (std::size_t i = 0; found != right.end() && i < found->second.size(); ++i) {
      for (const double value : wrong_values(found->second[i], is_integer(buffer.type))) {
        Answer wrong = right;
        wrong[buffer.name][i] = value;
        EXPECT_EQ(verdict_of(problem, wrong).kind, Kind::Fail)
            << buffer.name << "[" << i << "] = " << value;
      }
    }
  }
}

TEST(Operations, EachPassesTheRightAnswerAndFailsAnyWrongValueInAnyOutput) {
  std::set<std::string> covered;
  for (const auto& [body, right] : examples()) {
    for (const NamedCase& named : cases_of(body)) {
      SCOPED_TRACE(body + named.id);
      const Problem problem = prepare(named.content, 1);
      const Verdict verdict = verdict_of(problem, right);
      EXPECT_EQ(verdict.kind, Kind::Pass) << verdict.reason;
      EXPECT_GT(verdict.digits, 3);
      expect_each_wrong_value_to_fail(problem, right);
      covered.insert(named.content.operation->name);
    }
  }
  for (const auto& [name, operation] : operations()) {
    // Formulas have tests of their own.
    EXPECT_EQ(covered.count(name), operation.prepare.may_call("formula") ? 0U : 1U) << name;
  }
}

}  // namespace vclcheck::operations_test
