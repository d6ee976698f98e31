#include "backends/libraries/viennacl/offers.hpp"
#include "backends/worker/execute.hpp"

namespace vclcheck::ops::roundtrip {

Offering<contract::Roundtrip> offering() {
  return {{ScalarType::F32, ScalarType::F64, ScalarType::I32, ScalarType::I64, ScalarType::U32,
           ScalarType::C32, ScalarType::C64},
          kLayout};
}

const Implementation kRoundtrip(offering, copy_raw_bytes);

}  // namespace vclcheck::ops::roundtrip
