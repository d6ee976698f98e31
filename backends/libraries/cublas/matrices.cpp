#include "backends/libraries/cublas/matrices.hpp"

// cuSOLVER does not say what it does with an empty matrix, so it gets none.
namespace vclcheck::cublas {

void assign(Op op, const Matrix& from, const Matrix& to) {
  constexpr auto kGeam = VCLCHECK_SDCZ(cublas, geam);
  // With beta = 0 the second matrix is not read; the result itself is one that is always valid.
  kGeam(to.type, op, Op::None, to.rows, to.cols, Number(to.type, 1), from.data, from.ld,
        Number(to.type, 0), to.data, to.ld, to.data, to.ld);
}

void make_identity(const Job& job, const Matrix& matrices) {
  if (matrices.empty()) return;
  const Index n = matrices.rows;
  const Number one(matrices.type, 1);
  Bytes bytes(matrices.bytes(n * n * matrices.batch));
  for (Index i = 0; i < n * matrices.batch; ++i)
    std::memcpy(&bytes[matrices.bytes(i * n + i % n)], one.data(), one.size());
  const Scratch packed(job, matrices.type, n, n, matrices.batch);
  packed.memory().write(0, bytes.size(), bytes.data());
  copy(packed.matrix(), matrices);
}

Scratch addresses_of(const Job& job, const Matrix& matrices) {
  static_assert(sizeof(void*) == size_of(ScalarType::I64));
  std::vector<void*> addresses;
  addresses.reserve(matrices.batch);
  for (Index i = 0; i < matrices.batch; ++i) addresses.push_back(matrices[i].data);
  Scratch on_card(job, ScalarType::I64, matrices.batch);
  on_card.memory().write(0, addresses.size() * sizeof(void*), addresses.data());
  return on_card;
}

Scratch factor_lu(const Job& job, const Matrix& a) {
  constexpr auto kWorkspace = VCLCHECK_SDCZ(cusolverDn, getrf_bufferSize);
  constexpr auto kGetrf = VCLCHECK_SDCZ(cusolverDn, getrf);
  Scratch pivots(job, ScalarType::I32, std::min(a.rows, a.cols));
  if (a.empty()) return pivots;
  int length = 0;
  kWorkspace(a.type, a.rows, a.cols, a.data, a.ld, &length);
  const Scratch work(job, a.type, length);
  const Infos info(job);
  kGetrf(a.type, a.rows, a.cols, a.data, a.ld, work.data(), pivots.data(), info.data());
  info.require_no_refusal("getrf");
  return pivots;
}

void solve_by_lu(const Job& job, const Matrix& a, const Matrix& b) {
  constexpr auto kGetrs = VCLCHECK_SDCZ(cusolverDn, getrs);
  if (b.empty()) return;
  const Scratch pivots = factor_lu(job, a);
  const Infos info(job);
  kGetrs(a.type, Op::None, a.rows, b.cols, a.data, a.ld, pivots.data(), b.data, b.ld, info.data());
  info.require_no_refusal("getrs");
}

int factor_cholesky(const Job& job, Uplo uplo, const Matrix& a) {
  constexpr auto kWorkspace = VCLCHECK_SDCZ(cusolverDn, potrf_bufferSize);
  constexpr auto kPotrf = VCLCHECK_SDCZ(cusolverDn, potrf);
  if (a.empty()) return 0;
  int length = 0;
  kWorkspace(a.type, uplo, a.rows, a.data, a.ld, &length);
  const Scratch work(job, a.type, length);
  const Infos info(job);
  kPotrf(a.type, uplo, a.rows, a.data, a.ld, work.data(), length, info.data());
  return info.read("potrf").front();
}

std::vector<int> Infos::read(const char* routine) const {
  std::vector<int> infos = cells_.read<int>();
  for (const int info : infos) {
    if (info < 0) {
      throw std::runtime_error(std::string(routine) + " refused its argument " +
                               std::to_string(-info));
    }
  }
  return infos;
}

}  // namespace vclcheck::cublas
