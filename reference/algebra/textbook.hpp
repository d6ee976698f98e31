#pragma once

#include "reference/array.hpp"

/// Elimination as the textbooks write it, in the arrays' own precision. On structured data its
/// roundings can all go one way, and this shows by how much.
namespace vclcheck::textbook {

/// How b - t1 - t2 - ... is computed.
enum class Form { OneByOne, TermsFirst };
inline constexpr std::array<Form, 2> kForms{Form::OneByOne, Form::TermsFirst};

struct Triangle {
  bool lower;
  bool unit;
};

/// L and U in one matrix, without pivoting.
Array factors(const Array& a, Form form);

/// The solution of T x = b for one column b, where T is a triangle of `a`.
Array substituted(const Array& a, Triangle triangle, Array b, Form form);

}  // namespace vclcheck::textbook
