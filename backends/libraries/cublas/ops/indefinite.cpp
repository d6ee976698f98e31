#include "backends/libraries/column_major/factors.hpp"
#include "backends/libraries/column_major/mirror.hpp"
#include "backends/libraries/cublas/matrices.hpp"

// Symmetric systems, by Bunch and Kaufman's pivoting. cuSOLVER has nothing for Hermitian ones.
namespace vclcheck::cublas::ops::indefinite {

using contract::Factoring;

constexpr auto kSytrfWorkspace = VCLCHECK_SDCZ(cusolverDn, sytrf_bufferSize);
constexpr auto kSytrf = VCLCHECK_SDCZ(cusolverDn, sytrf);
constexpr auto kSytriWorkspace = VCLCHECK_SDCZ(cusolverDn, sytri_bufferSize);
constexpr auto kSytri = VCLCHECK_SDCZ(cusolverDn, sytri);
constexpr auto kSytrsWorkspace = VCLCHECK_ROUTINE(cusolverDnXsytrs_bufferSize);
constexpr auto kSytrs = VCLCHECK_ROUTINE(cusolverDnXsytrs);

cudaDataType data_type_of(ScalarType type) {
  if (is_complex(type)) return type == ScalarType::C32 ? CUDA_C_32F : CUDA_C_64F;
  return type == ScalarType::F32 ? CUDA_R_32F : CUDA_R_64F;
}

/// In place. Returns the pivots.
Scratch factor(const Job& job, Uplo uplo, const Matrix& a) {
  Scratch pivots(job, ScalarType::I32, a.rows);
  int length = 0;
  kSytrfWorkspace(a.type, a.rows, a.data, a.ld, &length);
  const Scratch work(job, a.type, length);
  const Infos info(job);
  kSytrf(a.type, uplo, a.rows, a.data, a.ld, pivots.data(), work.data(), length, info.data());
  info.require_no_refusal("sytrf");
  return pivots;
}

void solve(Job& job, const contract::Solve& call) {
  const Scratch factors(job, matrix_of(job, contract::kA));
  const Matrix& a = factors.matrix();
  const Uplo uplo = uplo_of(call.half);
  with_right_hand_sides(job, call, [&](const Matrix& b) {
    if (b.empty()) return;
    const std::vector<int> narrow = factor(job, uplo, a).read<int>();
    const std::vector<std::int64_t> wide(narrow.begin(), narrow.end());
    const Scratch pivots(job, ScalarType::I64, a.rows);
    pivots.memory().write(0, wide.size() * sizeof(std::int64_t), wide.data());
    const cudaDataType type = data_type_of(a.type);
    std::size_t on_card = 0;
    std::size_t on_host = 0;
    kSytrsWorkspace(uplo, a.rows, b.cols, type, a.data, a.ld, pivots.data(), type, b.data, b.ld,
                    &on_card, &on_host);
    const Scratch work(job, ScalarType::I8, static_cast<Index>(on_card));
    Bytes host_work(on_host);
    const Infos info(job);
    kSytrs(uplo, a.rows, b.cols, type, a.data, a.ld, pivots.data(), type, b.data, b.ld, work.data(),
           on_card, host_work.data(), on_host, info.data());
    info.require_no_refusal("sytrs");
  });
}

void invert(Job& job, const contract::Inverse& call) {
  const Scratch factors(job, matrix_of(job, contract::kA));
  const Matrix& a = factors.matrix();
  if (a.empty()) return;
  const Uplo uplo = uplo_of(call.half);
  const Scratch pivots = factor(job, uplo, a);
  int length = 0;
  kSytriWorkspace(a.type, uplo, a.rows, a.data, a.ld, pivots.data(), &length);
  const Scratch work(job, a.type, length);
  const Infos info(job);
  kSytri(a.type, uplo, a.rows, a.data, a.ld, pivots.data(), work.data(), length, info.data());
  info.require_no_refusal("sytri");
  // It writes one half, which is only copied to the other.
  Bytes bytes(a.bytes(a.rows * a.cols));
  factors.memory().read(0, bytes.size(), bytes.data());
  mirror_half({bytes.data(), a.type, a.rows, a.cols, a.ld}, uplo, false);
  factors.memory().write(0, bytes.size(), bytes.data());
  copy(a, matrix_of(job, contract::kResult));
}

template <typename Contract>
Offering<Contract> offering() {
  return Offering<Contract>(all_types(), by_columns(kLayout))
      .only(&Factoring::method, Factoring::Method::Indefinite)
      .only(&Factoring::hermitian, false)
      .hindered_by(without_cusolver());
}

const Implementation kSolve(offering<contract::Solve>, solve);
const Implementation kInverse(offering<contract::Inverse>, invert);

}  // namespace vclcheck::cublas::ops::indefinite
