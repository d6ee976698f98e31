#include "protocol/ops/moves.hpp"
#include "reference/problem.hpp"

// Operations that move a whole operand, which must arrive bit for bit.
namespace vclcheck::ops::copy {

using contract::Assign, contract::Copy, contract::kResult, contract::kX, contract::kY,
    contract::Traverse;

Signature signature(const Case& c) {
  return on_vector_or_matrix(c);
}

void prepare_copy(Setup& setup, const Copy& call) {
  const Array& x = setup.input(call.first());
  setup.output(Copy::kUploaded, x.extent, Poison::Finite);
  setup.output(Copy::kCopied, x.extent, Poison::Finite);
  const std::shared_ptr<const Array> shared = setup.shared_input(call.first());
  setup.send_plain(Copy::kSource, shared);
  setup.plain_output(kResult, x.extent.count(), x.type);
  Check downloaded = same_bits(shared);
  downloaded.derive = [extent = x.extent](const Outputs& outputs) {
    return reshaped(outputs.at(kResult), extent);
  };
  setup.check(std::move(downloaded));
  // An upload and a download that are wrong in the same way would cancel.
  for (const contract::Role stage : {Copy::kUploaded, Copy::kCopied}) {
    Check check = same_bits(shared);
    check.name = stage;
    setup.check(std::move(check));
  }
}

const Registration kCopy([] {
  return Operation{"copy",
                   "x or a after an upload, a copy on the device and a download",
                   "bits; any NaN for a NaN",
                   with_complex(number_types()),
                   {},
                   signature,
                   prepare_copy};
});

void prepare_roundtrip(Setup& setup, const contract::Roundtrip& /*call*/) {
  setup.send(kX);
  Check check = same_bits(setup.shared_input(kX));
  std::get<Bits>(check.rule).nan_payloads_count = true;
  setup.result(setup.input(kX).extent, std::move(check), Poison::Finite);
}

const Registration kRoundtrip([] {
  return Operation{"roundtrip",
                   "the raw bytes of x after a write, a buffer copy and a read",
                   "bits, NaN payloads included",
                   with_complex(number_types()),
                   {},
                   [](const Case& /*c*/) {
                     return Signature{{{kX, Shape::vector("n")}}, Shape::vector("n")};
                   },
                   prepare_roundtrip,
                   [](Case& c) {
                     const std::string& view = c.parameters.text("view");
                     if (view != "full" && view != "range" && view != "corner")
                       throw CaseError("view",
                                       "raw bytes are copied in one piece, so there are no slices");
                   }};
});

void prepare_traversal(Setup& setup, const Traverse& call) {
  const Array& x = setup.send(call.first());
  const bool reverse = !call.matrices && call.order == Traverse::Order::Reverse;
  const std::size_t n = x.extent.rows;
  setup.result(
      x.extent,
      same_bits(reverse ? gather(x, x.extent, [n](auto i, auto) { return n - 1 - i; }) : x));
}

const Registration kTraverse([] {
  return Operation{"traverse",
                   "x or a, read and written one element at a time",
                   "bits",
                   number_types(),
                   {Parameter::choice<Traverse::Order>(
                       "order", "by iterator, or by index; a matrix is always indexed")},
                   signature,
                   prepare_traversal}
      .with_effort([](const Case& c) {
        return Effort{usual_effort(c).work, true};
      });
});

void prepare_assignment(Setup& setup, const Assign& call) {
  const Array& x = setup.input(call.first());
  const std::size_t half = x.extent.rows / 2;
  setup.update(call.first(), x, same_bits(gather(x, x.extent, [&](std::size_t i, std::size_t j) {
                 if (call.pattern == Assign::Pattern::Halves && i < half) return i + half;
                 const bool from_odd = call.pattern == Assign::Pattern::Interleaved && i < 2 * half;
                 return from_odd ? i | 1U : i * x.extent.cols + j;
               })));
}

const Registration kAssign([] {
  return Operation{
      "assign",
      "x or a after an assignment between two views of it",
      "bits; any NaN for a NaN",
      number_types(),
      {Parameter::choice<Assign::Pattern>("pattern",
                                          "all to itself, second half to first, or odd elements to "
                                          "even; a matrix takes self only")},
      signature,
      prepare_assignment,
      [](Case& c) {
        if (c.has("a") && c.parameters.text("pattern") != "self")
          throw CaseError("pattern", "a matrix takes self only");
      }};
});

void prepare_swap(Setup& setup, const contract::Swap& /*call*/) {
  setup.update(kX, setup.input(kX), same_bits(setup.input(kY)));
  setup.update(kY, setup.input(kY), same_bits(setup.input(kX)));
}

const Registration kSwap([] {
  return Operation{
      "swap",
      "x after it changed places with y",
      "bits",
      with_complex(number_types()),
      {Parameter::flag("one_by_one", "as scalars on the device, if the library has those")
           .incidental()},
      [](const Case& /*c*/) { return on_two_vectors(); },
      prepare_swap};
});

void prepare_fill(Setup& setup, const contract::Fill& call) {
  const Array& x = setup.input(call.first());
  setup.update(call.first(), x,
               same_values(WideMatrix(x.extent.rows, x.extent.cols, Wide(call.alpha.real()))));
}

const Registration kFill([] {
  return Operation{"fill",         "x or a, with every element set to alpha",    "exact",
                   number_types(), {Parameter::scalar("alpha", "the value", 0)}, signature,
                   prepare_fill};
});

}  // namespace vclcheck::ops::copy
