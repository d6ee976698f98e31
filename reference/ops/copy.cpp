#include "reference/problem.hpp"

// Operations that move a whole operand, which must arrive bit for bit.
namespace vclcheck::ops::copy {

Signature signature(const Case& c) {
  return on_vector_or_matrix(c);
}

const Registration kCopy([] {
  return Operation{"copy",
                   "x or a after an upload, a copy on the device and a download",
                   "bits; any NaN for a NaN",
                   number_types(),
                   {},
                   signature,
                   [](Setup& setup) {
                     const Array& x = setup.input(setup.first_name());
                     setup.output("uploaded", x.extent, Poison::Finite);
                     setup.output("copied", x.extent, Poison::Finite);
                     setup.send_plain("source", x);
                     setup.plain_output("result", x.extent.count(), x.type);
                     Check downloaded = same_bits(x);
                     downloaded.derive = [extent = x.extent](const Outputs& outputs) {
                       return reshaped(outputs.at("result"), extent);
                     };
                     setup.check(std::move(downloaded));
                     // An upload and a download that are wrong in the same way would cancel.
                     for (const char* stage : {"uploaded", "copied"}) {
                       Check check = same_bits(x);
                       check.name = stage;
                       setup.check(std::move(check));
                     }
                   },
                   {}};
});

const Registration kRoundtrip([] {
  std::vector<ScalarType> types = number_types();
  types.insert(types.end(), {ScalarType::C32, ScalarType::C64});
  return Operation{"roundtrip",
                   "the raw bytes of x after a write, a buffer copy and a read",
                   "bits, NaN payloads included",
                   types,
                   {},
                   [](const Case& /*c*/) {
                     return Signature{{{"x", Shape::vector("n")}}, Shape::vector("n")};
                   },
                   [](Setup& setup) {
                     Check check = same_bits(setup.send("x"));
                     std::get<Bits>(check.rule).nan_payloads_count = true;
                     setup.result(setup.input("x").extent, std::move(check), Poison::Finite);
                   },
                   [](Case& c) {
                     const std::string& view = c.parameters.text("view");
                     if (view == "slice" || view == "mixed")
                       throw CaseError("view",
                                       "raw bytes are copied in one piece, so there are no slices");
                   }};
});

const Registration kTraverse([] {
  return Operation{
      "traverse",
      "x or a, read and written one element at a time",
      "bits",
      number_types(),
      {Parameter::choice("order", "by iterator, or by index; a matrix is always indexed",
                         {"indexed", "forward", "reverse"})},
      signature,
      [](Setup& setup) {
        const Array& x = setup.send(setup.first_name());
        const bool reverse = !x.extent.is_matrix && setup.parameters().text("order") == "reverse";
        const std::size_t n = x.extent.rows;
        setup.result(
            x.extent,
            same_bits(reverse ? gather(x, x.extent, [n](auto i, auto) { return n - 1 - i; }) : x));
      },
      {}};
});

const Registration kAssign([] {
  return Operation{
      "assign",
      "x or a after an assignment between two views of it",
      "bits; any NaN for a NaN",
      number_types(),
      {Parameter::choice(
          "pattern",
          "all to itself, second half to first, or odd elements to even; a matrix takes self only",
          {"self", "halves", "interleaved"})},
      signature,
      [](Setup& setup) {
        const Array& x = setup.input(setup.first_name());
        const std::string& pattern = setup.parameters().text("pattern");
        const std::size_t half = x.extent.rows / 2;
        setup.update(
            setup.first_name(), x, same_bits(gather(x, x.extent, [&](std::size_t i, std::size_t j) {
              if (pattern == "halves" && i < half) return i + half;
              return pattern == "interleaved" && i < 2 * half ? i | 1U : i * x.extent.cols + j;
            })));
      },
      [](Case& c) {
        if (c.has("a") && c.parameters.text("pattern") != "self")
          throw CaseError("pattern", "a matrix takes self only");
      }};
});

const Registration kSwap([] {
  return Operation{"swap",
                   "x after it changed places with y",
                   "bits",
                   number_types(),
                   {},
                   [](const Case& /*c*/) { return on_two_vectors(); },
                   [](Setup& setup) {
                     setup.update("x", setup.input("x"), same_bits(setup.input("y")));
                     setup.update("y", setup.input("y"), same_bits(setup.input("x")));
                   },
                   {}};
});

const Registration kFill([] {
  return Operation{
      "fill",
      "x or a, with every element set to alpha",
      "exact",
      number_types(),
      {Parameter::scalar("alpha", "the value", 0)},
      signature,
      [](Setup& setup) {
        const Array& x = setup.input(setup.first_name());
        setup.update(setup.first_name(), x,
                     same_values(WideMatrix(x.extent.rows, x.extent.cols, setup.scalar("alpha"))));
      },
      {}};
});

}  // namespace vclcheck::ops::copy
