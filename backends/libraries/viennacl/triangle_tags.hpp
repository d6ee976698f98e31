#pragma once

#include <viennacl/forwards.h>

#include "protocol/ops/common.hpp"

namespace vclcheck::ops {

template <typename Use>
void with_tag(contract::Triangle triangle, Use use) {
  switch (triangle) {
    case contract::Triangle::Lower:
      return use(viennacl::linalg::lower_tag());
    case contract::Triangle::Upper:
      return use(viennacl::linalg::upper_tag());
    case contract::Triangle::UnitLower:
      return use(viennacl::linalg::unit_lower_tag());
    case contract::Triangle::UnitUpper:
      return use(viennacl::linalg::unit_upper_tag());
  }
}

}  // namespace vclcheck::ops
