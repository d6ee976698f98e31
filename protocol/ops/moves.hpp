#pragma once

#include "protocol/ops/common.hpp"

/// Operations that move values and compute nothing.
namespace vclcheck::contract {

/// result = x, as raw bytes.
struct Roundtrip : NoFields {
  static constexpr const char* kName = "roundtrip";
};

/// The host's `source`, row by row, goes into `uploaded`, from there into `copied`, and from there
/// to the host, which leaves it row by row in `result`.
struct Copy : VectorsOrMatrices {
  static constexpr const char* kName = "copy";
  static constexpr Role kSource{"source"};
  static constexpr Role kUploaded{"uploaded"};
  static constexpr Role kCopied{"copied"};
};

/// result = first(), one element at a time.
struct Traverse : VectorsOrMatrices {
  static constexpr const char* kName = "traverse";
  enum class Order { Indexed, Forward, Reverse };
  Order order = Order::Indexed;

  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("order", order);
  }
};
constexpr auto names(Traverse::Order /*any*/) {
  return choices("indexed", "forward", "reverse");
}

/// Assigns one view of first() to another, in place.
struct Assign : VectorsOrMatrices {
  static constexpr const char* kName = "assign";
  enum class Pattern { Self, Halves, Interleaved };
  Pattern pattern = Pattern::Self;

  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("pattern", pattern);
  }
};
constexpr auto names(Assign::Pattern /*any*/) {
  return choices("self", "halves", "interleaved");
}

/// x and y change places.
struct Swap {
  static constexpr const char* kName = "swap";
  bool one_by_one = false;  ///< As scalars on the device, if the library has those.

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("one_by_one", one_by_one);
  }
};

/// Every element of first() becomes alpha.
struct Fill : VectorsOrMatrices {
  static constexpr const char* kName = "fill";
  Scalar alpha = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("alpha", alpha);
  }
};

/// result = x at the length of `result`, padding included.
struct Resize {
  static constexpr const char* kName = "resize";
  bool keep = true;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("keep", keep);
  }
};

/// result = x, in the type of `result`.
struct Convert : VectorsOrMatrices {
  static constexpr const char* kName = "convert";
  /// Has the type i64, but is written and read as unsigned.
  static constexpr Role kUnsigned{"unsigned"};
  bool via_u64 = false;  ///< x is converted into kUnsigned, and that into `result`.

  template <typename Visit>
  void fields(Visit&& visit) {
    VectorsOrMatrices::fields(visit);
    visit("via_u64", via_u64);
  }
};

/// result = the transpose of a, or its conjugate transpose.
struct Transpose {
  static constexpr const char* kName = "transpose";
  bool conjugated = false;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("conj_a", conjugated);
  }
};

/// result = a row, column or diagonal of a.
struct Extract {
  static constexpr const char* kName = "extract";
  enum class Part { Row, Column, Diagonal };
  Part part = Part::Row;
  std::int64_t index = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("part", part);
    visit("index", index);
  }
};
constexpr auto names(Extract::Part /*any*/) {
  return choices("row", "column", "diagonal");
}

/// result = zeros, with x on diagonal `index`.
struct Diagonal {
  static constexpr const char* kName = "diagonal";
  std::int64_t index = 0;

  template <typename Visit>
  void fields(Visit&& visit) {
    visit("index", index);
  }
};

}  // namespace vclcheck::contract
