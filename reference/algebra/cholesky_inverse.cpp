#include "reference/algebra/cholesky_inverse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include <boost/numeric/ublas/lu.hpp>

#include "reference/algebra/definite.hpp"
#include "reference/fast/parallel.hpp"

// The factors of a positive definite matrix obey (|L| D |L^T|)_ij <= d_i d_j with d_i = sqrt(a_ii),
// so rounding perturbs a_ij by a small multiple of u d_i d_j (Higham, Accuracy and Stability,
// section 10.1), and x_ij by that multiple of u w_i w_j with w = |X| d. The bound does not change
// when rows and columns are scaled, so graded matrices are judged as sharply as any.
// A round trip is bounded in the same way, with the roles of A and X exchanged.
namespace vclcheck {
namespace {

/// The whole batch's references. For each matrix, `spread` holds w, and `size` the roots of the
/// result's diagonal.
struct BatchReference {
  std::size_t n;
  WideMatrix values;
  std::vector<Wide> spread;
  std::vector<Wide> size;
  std::vector<Definite> definite;
};

/// |m| sqrt(diag(other))
Wide spread_of_row(const WideMatrix& m, const WideMatrix& other, std::size_t i) {
  Wide sum = 0;
  for (std::size_t k = 0; k < m.size2(); ++k) sum += abs(m(i, k)) * sqrt(other(k, k));
  return sum;
}

Definite reference_for_one(const Array& batch, std::size_t b, bool round_trip, const Wide& allowed,
                           BatchReference& reference) {
  const std::size_t n = reference.n;
  WideMatrix a(n, n);
  for (std::size_t e = 0; e < n * n; ++e) a.data()[e] = batch[b * n * n + e];
  WideMatrix factors = a;
  bool positive = ublas::lu_factorize(factors) == 0;
  for (std::size_t i = 0; i < n; ++i) positive = positive && factors(i, i) > 0;
  if (!positive)
    return has_positive_pivots(a, allowed * n) ? Definite::TooCloseToTell : Definite::No;

  WideMatrix x = ublas::identity_matrix<Wide>(n);
  ublas::lu_substitute(static_cast<const WideMatrix&>(factors), x);
  const WideMatrix& result = round_trip ? a : x;
  std::copy(result.data().begin(), result.data().end(), &reference.values(b, 0));
  bool has_digits = true;
  for (std::size_t i = 0; i < n; ++i) {
    const Wide w = reference.spread[b * n + i] = spread_of_row(result, round_trip ? x : a, i);
    reference.size[b * n + i] = sqrt(result(i, i));
    has_digits = has_digits && 10 * allowed * w * w < result(i, i) &&
                 x(i, i) < format_of(batch.type).highest / 2;
  }
  return has_digits ? Definite::Yes : Definite::TooCloseToTell;
}

std::string indices_text(const std::vector<Definite>& definite, Definite kind) {
  std::vector<std::size_t> found;
  std::size_t count = 0;
  for (std::size_t b = 0; b < definite.size(); ++b) {
    if (definite[b] == kind && ++count <= 8) found.push_back(b);
  }
  return fmt::format("matrix {}{} of the batch", fmt::join(found, ", "),
                     count > 8 ? fmt::format(" and {} more", count - 8) : "");
}

/// The kernel may leave anything in a matrix that is not definite.
void blank_out(Array& values, const std::vector<Definite>& definite) {
  const std::size_t size = values.extent.cols * size_of(values.type);
  for (std::size_t b = 0; b < definite.size(); ++b) {
    if (definite[b] == Definite::No) std::fill_n(&values.bytes[b * size], size, std::byte{0});
  }
}

/// A matrix that cannot be judged waives only itself. One that was spoilt on purpose is judged by
/// its flag.
void waive_doubtful_matrices(Check& check, const BatchReference& reference, bool one_is_spoilt,
                             ScalarType type) {
  const std::vector<Definite>& definite = reference.definite;
  const auto count = [&](Definite kind) {
    return static_cast<std::size_t>(std::count(definite.begin(), definite.end(), kind));
  };
  std::vector<std::string> reasons;
  if (count(Definite::No) > 0)
    reasons.push_back(indices_text(definite, Definite::No) + " is not positive definite");
  if (count(Definite::TooCloseToTell) > 0) {
    reasons.push_back(
        fmt::format("{} is too ill-conditioned for {}, or not positive definite within rounding",
                    indices_text(definite, Definite::TooCloseToTell), name_of(type)));
    for (const Definite kind : definite)
      check.waived.insert(check.waived.end(), reference.n * reference.n, kind != Definite::Yes);
  }
  const bool judged =
      count(Definite::Yes) > 0 || (one_is_spoilt && count(Definite::No) == definite.size());
  (judged ? check.why_waived : check.inconclusive) = fmt::format("{}", fmt::join(reasons, "; "));
  if (!judged) check.waived.clear();
}

void check_flags(Setup& setup, const std::string& name,
                 const std::shared_ptr<const BatchReference>& reference, bool first_pass) {
  const std::size_t batch = reference->definite.size();
  WideMatrix expected = zeros(batch, 1);
  for (std::size_t b = 0; first_pass && b < batch; ++b)
    expected(b, 0) = reference->definite[b] == Definite::No ? 1 : 0;
  Check check = same_values(std::move(expected));
  check.name = name;
  check.is_status = true;
  check.also_right = [reference, first_pass](std::size_t b, const Wide& flag, const Arithmetic&) {
    const Definite kind = reference->definite[b];
    return (flag == 0 || flag == 1) &&
           (kind == Definite::TooCloseToTell || (kind == Definite::No && !first_pass));
  };
  check.locate = [](std::size_t b) {
    return fmt::format("the flag 'not positive definite' of matrix {} of the batch", b);
  };
  setup.plain_output(name, batch, ScalarType::U32);
  setup.check(std::move(check));
}

}  // namespace

void prepare_cholesky_inverse(Setup& setup, const contract::CholeskyInverse& call) {
  using Contract = contract::CholeskyInverse;
  const Parameters& p = setup.parameters();
  const std::size_t n = call.n;
  const std::size_t batch = call.batch;
  const bool round_trip = call.round_trip;
  Array a = reshaped(setup.input(contract::kA), Extent::matrix(batch, n * n));
  if (p.has("spoil")) {
    const std::size_t last = (p.count("spoil") + 1) * n * n - 1;
    a.set(last, -abs(a[last]));
  }

  const Wide u = format_of(setup.type()).roundoff;
  const double limit = (16 + static_cast<double>(n)) * (round_trip ? 2 : 1);
  const auto reference = std::make_shared<BatchReference>(
      BatchReference{n, zeros(batch, n * n), std::vector<Wide>(batch * n),
                     std::vector<Wide>(batch * n), std::vector<Definite>(batch)});
  fast::parallel_ranges(batch, 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t b = begin; b < end; ++b)
      reference->definite[b] = reference_for_one(a, b, round_trip, limit * u, *reference);
  });

  const auto outer_product = [reference, n](auto member, const Wide& factor) -> PerComponent {
    return [reference, n, member, factor](std::size_t e) -> Wide {
      const std::size_t row = e / n;
      const std::vector<Wide>& values = (*reference).*member;
      return factor * values[row] * values[row - row % n + e % n];
    };
  };
  Check check{std::move(reference->values),
              Bounded{Limit::of(limit), outer_product(&BatchReference::spread, u)}, "a"};
  check.scale = outer_product(&BatchReference::size, 1);
  check.derive = [reference](const Outputs& outputs) {
    Array values = outputs.at(contract::kA);
    blank_out(values, reference->definite);
    return values;
  };
  check.locate = [n](std::size_t e) {
    return fmt::format("element [{}, {}] of matrix {} of the batch", e / n % n, e % n, e / (n * n));
  };

  waive_doubtful_matrices(check, *reference, p.has("spoil"), setup.type());

  setup.writable_packed(contract::kA, std::move(a),
                        call.storage == Contract::Storage::ArrayOfStructs);
  setup.check(std::move(check));
  check_flags(setup, Contract::kIndefinite, reference, true);
  if (round_trip) check_flags(setup, Contract::kIndefiniteAgain, reference, false);
}

}  // namespace vclcheck
