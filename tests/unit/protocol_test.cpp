#include "protocol/device_id.hpp"
#include "protocol/wire.hpp"
#include "reference/layout.hpp"
#include "tests/unit/support.hpp"

namespace vclcheck::protocol_test {

Request random_request(Random& random) {
  Request request{{"op",
                   ScalarType::F64,
                   {{{"flag", true},
                     {"n", std::int64_t{-7}},
                     {"x", 0.5},
                     {"text", std::string("a")},
                     {"z", Scalar(1, 2)}}}},
                  {},
                  random.bits()};
  const Array values =
      generated("a={gen='bits'}\nn=" + std::to_string(random.below(5)), random.bits());
  request.buffers.push_back(
      embed("a", values, place(values.extent, {View::Full, random.sign() > 0})));
  return request;
}

TEST(Protocol, ARequestArrivesAsItWasSent) {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    const Request sent = random_request(random);
    MemoryStream stream;
    send(stream, sent);
    const auto received = receive<Request>(stream);
    EXPECT_EQ(received.call.parameters.values, sent.call.parameters.values);
    EXPECT_EQ(received.timed_runs, sent.timed_runs);
    EXPECT_EQ(extract(received.buffers.at(0)).bytes, extract(sent.buffers[0]).bytes);
  }
}

TEST(Protocol, HasFixedWidthsAndRefusesAnotherVersionByName) {
  MemoryStream stream;
  send(stream, Ruling{});
  Bytes bytes = stream.bytes();
  EXPECT_EQ(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()),
            std::string("VCLCHK07\1\0\0\0\0\0\0\0\0", 17));
  bytes[7] = std::byte{'2'};
  MemoryStream older(bytes);
  EXPECT_THAT([&] { receive<Ruling>(older); },
              testing::ThrowsMessage<ProtocolError>(HasSubstr("it has protocol 2")));
}

TEST(Protocol, AnInventorySaysWhatIsMissing) {
  Inventory sent{std::vector<DeviceInfo>(1),
                 "",
                 {{Trouble::Kind::NoHardware, {"vendor"}, "an idle platform"}}};
  sent.devices[0].int64 = sent.devices[0].f32_infinities = false;
  MemoryStream stream;
  send(stream, sent);
  const auto received = receive<Inventory>(stream);
  EXPECT_EQ(received.troubles.at(0).kind, Trouble::Kind::NoHardware);
  EXPECT_EQ(received.troubles.at(0).message, "an idle platform");
  EXPECT_FALSE(received.devices.at(0).int64);
  EXPECT_FALSE(received.devices.at(0).f32_infinities);
}

TEST(Protocol, ADamagedMessageIsRefusedOrConsistent) {
  Random random(2);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    MemoryStream whole;
    send(whole, random_request(random));
    MemoryStream stream(damaged(whole.bytes(), random));
    try {
      for (const Buffer& buffer : receive<Request>(stream, 1U << 20U).buffers) {
        ASSERT_LE(extract(buffer).bytes.size(), buffer.bytes.size());
      }
    } catch (const ProtocolError&) {
      ++refused;
    } catch (const EndOfStream&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

TEST(DeviceIds, NameOnlyTheirOwnBackendAndNoVersion) {
  EXPECT_EQ(make_device_id("opencl", "NVIDIA CUDA NVIDIA H100 80GB 0000-3b-00"),
            "opencl-nvidia-h100-80gb-0000-3b-00");
  EXPECT_EQ(make_device_id("opencl", "rusticl Radeon (LLVM 15.0.6, DRM 3.49)"),
            "opencl-rusticl-radeon");
  EXPECT_EQ(without_backend_names("my-cudacuda-openmp"), "my-cucu-omp");
  std::vector<DeviceInfo> twins(2);
  twins[0].id = twins[1].id = "cuda-x";
  number_equal_ids(twins);
  EXPECT_NE(twins[0].id, twins[1].id);
}

}  // namespace vclcheck::protocol_test
