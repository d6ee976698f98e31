// One libFuzzer target for each parser. A parser may refuse its input, and nothing else.

#include "harness/base/errors.hpp"
#include "harness/findings/known_issues.hpp"
#include "harness/formats/matrix_file.hpp"
#include "harness/formats/packed.hpp"
#include "harness/suite/kernel_signature.hpp"
#include "harness/suite/operation_file.hpp"
#include "harness/suite/own_library.hpp"
#include "harness/suite/suite.hpp"
#include "protocol/link.hpp"
#include "protocol/wire.hpp"
#include "reference/problem.hpp"

namespace vclcheck::fuzz {

void require_consistent(const Operand& operand) {
  const Array& values = operand.values;
  const std::size_t count =
      operand.pattern ? operand.pattern->starts.back() : operand.extent().count();
  if (values.bytes.size() != count * size_of(values.type)) std::abort();
  if (operand.extent().within(1U << 16U)) densified(operand);
}

void matrix_market(std::string_view content) {
  require_consistent(parse_matrix_market(content));
}

void npy(std::string_view content) {
  const Operand operand = parse_npy(content);
  require_consistent(operand);
  if (parse_npy(npy_content(operand.values)).values.bytes != operand.values.bytes) std::abort();
}

void table(std::string_view content) {
  const FileKeys keys{content.size() % 2 == 0, content.size() % 3 == 0, std::nullopt, ','};
  std::vector<FileKeys> readings{{}, keys};
  while (!readings.empty()) {
    const FileKeys next = readings.back();
    readings.pop_back();
    try {
      require_consistent(parse_table(content, next));
    } catch (const Doubt& doubt) {
      readings.insert(readings.end(), doubt.readings.begin(), doubt.readings.end());
    } catch (const FormatError&) {  // A refusal.
    }
  }
}

void printed(std::string_view content) {
  if (const std::optional<Operand> operand = parse_printed(content, {}))
    require_consistent(*operand);
}

void octave(std::string_view content) {
  if (const std::optional<Operand> operand = parse_octave(content, {}))
    require_consistent(*operand);
}

void harwell_boeing(std::string_view content) {
  require_consistent(parse_harwell_boeing(content));
}

void npz(std::string_view content) {
  require_consistent(parse_npz(content, {}));
}

void gzip(std::string_view content) {
  TextGauge gauge;
  const std::string text = gunzipped(content, gauge);
  if (text.size() != gauge.size()) std::abort();
}

void expression(std::string_view content) try {
  static_cast<void>(Expression(std::string(content)).value([](const std::string& name) {
    return static_cast<std::int64_t>(name.size());
  }));
} catch (const std::invalid_argument&) {  // Refusals.
} catch (const std::domain_error&) {
}

void library_file(std::string_view content) {
  // A generated path could name any file of this machine.
  if (content.find_first_of("/\\") == std::string_view::npos)
    own::parse_library(content, "fuzz.library.toml");
}

/// A text that is no file is taken for a formula. What is accepted must also be computable.
void operation_file(std::string_view content) try {
  formula::Definition definition;
  definition.text = content;
  Case c;
  c.operation = content.find("formula") != std::string_view::npos
                    ? &parse_operation(content, "fuzz.op.toml")
                    : &inline_operation(definition, true);
  c.type = content.size() % 2 == 0 ? ScalarType::F32 : ScalarType::BF16;
  for (const auto& [name, dims] : c.operation->formula->operands) {
    c.sources[name] = Generated{content.size() % 3 == 0 ? "special" : "normal", {}};
    for (const std::string& size : dims) {
      if (formula::is_fixed(size) && size.size() > 1) return;
      if (!formula::is_fixed(size))
        c.parameters.values[size] = static_cast<std::int64_t>(1 + (size[0] + content.size()) % 4);
    }
  }
  prepare(resolved(c), 1);
} catch (const formula::Mistake&) {  // Refusals.
} catch (const CaseError&) {
}

void case_file(std::string_view content) {
  // A generated path could name any file of this machine.
  if (content.find("file") != std::string_view::npos ||
      content.find(".op.") != std::string_view::npos ||
      content.find('\\') != std::string_view::npos)
    return;
  if (content.find("[[issue]]") != std::string_view::npos) {
    parse_known_issues(content, "fuzz.toml");
  } else {
    parse_cases(content, {"fuzz.toml", "fuzz"});
  }
}

void protocol(std::string_view content) {
  // Behind a valid start, so that the fuzzer need not guess the magic number and the size.
  MemoryStream valid;
  send(valid, Inventory{});
  Bytes bytes(valid.bytes().begin(), valid.bytes().begin() + 16);
  const std::uint64_t size = content.size();
  std::memcpy(&bytes[8], &size, sizeof size);
  for (const char c : content) bytes.push_back(static_cast<std::byte>(c));
  const auto attempt = [&](auto read) {
    MemoryStream stream(bytes);
    try {
      read(stream);
    } catch (const ProtocolError&) {  // A refusal.
    }
  };
  attempt([](Stream& stream) { receive<Inventory>(stream); });
  attempt([](Stream& stream) { receive<Request>(stream); });
  attempt([](Stream& stream) {
    for (const Buffer& buffer : receive<Response>(stream).buffers) extract(buffer);
  });
  attempt([](Stream& stream) { receive<StepEnd>(stream); });
  // A step has a magic number of its own.
  MemoryStream step;
  send(step, Step{});
  std::copy_n(step.bytes().begin(), 8, bytes.begin());
  attempt([](Stream& stream) { receive<Step>(stream); });
}

/// The content is taken as what a link carries, and then as the content of a frame.
void link(std::string_view content) {
  const auto frames_in = [](std::string_view stream) {
    std::string all;
    FrameReader reader;
    for (; !stream.empty(); stream.remove_prefix(std::min<std::size_t>(stream.size(), 37))) {
      reader.add(stream.substr(0, 37));
      while (const std::optional<Frame> frame = reader.next()) all += frame->content;
    }
    return all;
  };
  std::string framed;
  append_frame(framed, Frame::Kind::Data, content);
  if (frames_in(framed) != content) std::abort();
  for (const auto& read : std::vector<std::function<void()>>{[&] { frames_in(content); },
                                                             [&] { expanded_runs(content); },
                                                             [&] { decoded<Greeting>(content); }}) {
    try {
      read();
    } catch (const std::runtime_error&) {  // A refusal.
    }
  }
}

void kernel_source(std::string_view content) {
  own::kernels_in(std::string(content));
}

}  // namespace vclcheck::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    vclcheck::fuzz::VCLCHECK_FUZZ({data, size});
  } catch (const vclcheck::FormatError&) {  // Refusals.
  } catch (const vclcheck::InputError&) {
  }
  return 0;
}
