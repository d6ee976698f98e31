#include <fmt/format.h>

#include "backends/libraries/clblast/routine.hpp"
#include "protocol/ops/reductions.hpp"

namespace vclcheck::clblast::reduce_op {

using contract::Reduce;

// The complex sum adds real and imaginary parts together, which is another operation.
constexpr auto kSum = CLBLAST_REAL(sum);
constexpr auto kMin = std::tuple_cat(CLBLAST(F32, iSmin), CLBLAST(F64, iDmin));
constexpr auto kMax = std::tuple_cat(CLBLAST(F32, iSmax), CLBLAST(F64, iDmax));
constexpr auto kAmax = std::tuple_cat(CLBLAST(F32, iSamax), CLBLAST(F64, iDamax),
                                      CLBLAST(C32, iCamax), CLBLAST(C64, iZamax));

template <typename Family>
cl_uint index_from(const Job& job, const Family& family) {
  // CLBlast wants room for a value of the case's type, and writes an unsigned integer.
  const Bytes unwritten(size_of(job.type()), std::byte{0xFF});
  const std::unique_ptr<Memory> memory = job.device().allocate(unwritten.size(), false);
  memory->write(0, unwritten.size(), unwritten.data());
  enqueue(job, family, length(job, kX), opencl::buffer_of(*memory), std::size_t{0},
          operand(job, kX));
  cl_uint index = 0;
  memory->read(0, sizeof index, &index);
  return index;
}

void fetch(const Job& job, std::size_t index) {
  if (index >= length(job, kX)) {
    throw std::out_of_range(
        fmt::format("CLBlast gave the index {} for {} elements", index, length(job, kX)));
  }
  const std::size_t size = size_of(job.type());
  job.memory(kResult).copy(job.placement(kResult).first() * size, size, job.memory(kX),
                           job.placement(kX).offset(index, 0) * size);
}

void run(Job& job, const Reduce& call) {
  switch (call.kind) {
    case Reduce::Kind::Sum:
      return enqueue(job, kSum, length(job, kX), number(job, kResult), operand(job, kX));
    case Reduce::Kind::Min:
      return fetch(job, index_from(job, kMin));
    case Reduce::Kind::Max:
      return fetch(job, index_from(job, kMax));
    case Reduce::Kind::Argmax:
      return job.store<std::int64_t>(kResult, {index_from(job, kAmax)});
  }
}

const Implementation kArgmax(
    [] { return offering<Reduce>(kAmax).only(&Reduce::kind, Reduce::Kind::Argmax); }, run);
const Implementation kOfReals([] { return offering<Reduce>(kSum); }, run);

}  // namespace vclcheck::clblast::reduce_op
