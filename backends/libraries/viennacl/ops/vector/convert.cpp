#include "backends/libraries/viennacl/operands.hpp"
#include "protocol/ops/moves.hpp"

namespace vclcheck::ops::convert {

template <typename From, typename To>
void convert(Job& job, bool matrices, Role from, Role to) {
  if (!job.device().info().int64 && !std::is_same_v<From, To>)
    throw Unsupported("ViennaCL's conversions need 64-bit integers, and the device has none");
  if (matrices) {
    matrix_of<To>(job, to) = matrix_of<From>(job, from);
  } else {
    vector_of<To>(job, to) = vector_of<From>(job, from);
  }
}

void run(Job& job, const contract::Convert& call) {
  constexpr Role kUnsigned = contract::Convert::kUnsigned;
  with_number(job.type(), [&](auto from) {
    with_number(job.buffer(kResult).type, [&](auto to) {
      if (!call.via_u64)
        return convert<decltype(from), decltype(to)>(job, call.matrices, call.first(), kResult);
      if (!kHasLongIntegers) throw Unsupported(kNoLongIntegers);
      convert<decltype(from), unsigned long>(job, call.matrices, call.first(), kUnsigned);
      convert<unsigned long, decltype(to)>(job, call.matrices, kUnsigned, kResult);
    });
  });
}

const Implementation kConvert(for_numbers<contract::Convert>, run);

}  // namespace vclcheck::ops::convert
