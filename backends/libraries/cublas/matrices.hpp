#pragma once

#include "backends/libraries/cublas/routine.hpp"

/// What several operations do with whole matrices.
namespace vclcheck::cublas {

/// to = op(from), by geam.
void assign(Op op, const Matrix& from, const Matrix& to);

/// Overwrites each square matrix of the batch.
void make_identity(const Job& job, const Matrix& matrices);

/// The address of each matrix of the batch, on the card.
Scratch addresses_of(const Job& job, const Matrix& matrices);

/// getrf in place. Returns the pivots. A singular matrix is no error.
Scratch factor_lu(const Job& job, const Matrix& a);

/// getrf on a, and getrs on b, both in place.
void solve_by_lu(const Job& job, const Matrix& a, const Matrix& b);

/// potrf in place. Returns its info.
int factor_cholesky(const Job& job, Uplo uplo, const Matrix& a);

/// The default settings of one of cuSOLVER's Jacobi methods, such as "GesvdjInfo".
template <typename Settings>
std::shared_ptr<Settings> jacobi_settings(const std::string& kind) {
  const auto function = [&](const char* verb) {
    return Runtime<cusolverDnHandle_t>::function(("cusolverDn" + (verb + kind)).c_str());
  };
  Settings* created = nullptr;
  check(reinterpret_cast<cusolverStatus_t (*)(Settings**)>(function("Create"))(&created),
        kind.c_str());
  return {created, reinterpret_cast<cusolverStatus_t (*)(Settings*)>(function("Destroy"))};
}

/// Where cuSOLVER and the batched routines leave an info for each matrix.
class Infos {
 public:
  explicit Infos(const Job& job, Index count = 1) : cells_(job, ScalarType::I32, count) {
    zero(cells_.matrix());
  }

  [[nodiscard]] std::byte* data() const { return cells_.data(); }
  /// Throws for one that is negative.
  [[nodiscard]] std::vector<int> read(const char* routine) const;
  void require_no_refusal(const char* routine) const { static_cast<void>(read(routine)); }

 private:
  Scratch cells_;
};

}  // namespace vclcheck::cublas
