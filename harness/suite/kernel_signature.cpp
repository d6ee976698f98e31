#include "harness/suite/kernel_signature.hpp"

#include <boost/algorithm/string.hpp>

#include "harness/base/text.hpp"

namespace vclcheck::own {
namespace {

using Tokens = std::vector<std::string>;

bool is_in_word(char c) {
  return boost::is_alnum()(c) || c == '_';
}

/// Words and single marks, without comments and the preprocessor's lines.
Tokens tokens_of_source(std::string source) {
  boost::replace_all(source, "\r\n", "\n");
  boost::erase_all(source, "\\\n");
  Tokens tokens;
  for (std::size_t at = 0; at < source.size();) {
    const auto skip_past = [&](std::string_view end) {
      at = std::min(source.find(end, at + 1), source.size()) + end.size();
    };
    if (source.compare(at, 2, "/*") == 0) {
      ++at;
      skip_past("*/");
    } else if (source.compare(at, 2, "//") == 0 || source[at] == '#') {
      skip_past("\n");
    } else if (is_in_word(source[at])) {
      const std::size_t start = at;
      while (at < source.size() && is_in_word(source[at])) ++at;
      tokens.push_back(source.substr(start, at - start));
    } else if (const char c = source[at++]; c > ' ' && c < 0x7F) {
      tokens.emplace_back(1, c);
    }
  }
  return tokens;
}

/// The lists of tokens between the commas of a parenthesis. `at` moves from its start to its end.
std::vector<Tokens> parts_of_parenthesis(const Tokens& tokens, std::size_t& at) {
  std::vector<Tokens> parts(1);
  ++at;
  for (int depth = 0; at < tokens.size() && (depth > 0 || tokens[at] != ")"); ++at) {
    const std::string& token = tokens[at];
    depth += (token == "(" || token == "<" ? 1 : 0) - (token == ")" || token == ">" ? 1 : 0);
    if (depth == 0 && token == ",") {
      parts.emplace_back();
    } else {
      parts.back().push_back(token);
    }
  }
  return parts;
}

KernelParameter parameter_of(const Tokens& tokens) {
  KernelParameter parameter{boost::replace_all_copy(boost::join(tokens, " "), " *", "*"), ""};
  const auto end =
      std::find_if(tokens.begin(), tokens.end(), [](auto& t) { return t == "[" || t == "="; });
  if (end != tokens.begin()) parameter.name = *std::prev(end);
  const Tokens pointee(tokens.begin(), std::find(tokens.begin(), tokens.end(), "*"));
  parameter.is_pointer = contains(tokens, "*") || contains(tokens, "[");
  parameter.is_const = contains(pointee, "const") || contains(pointee, "constant") ||
                       contains(pointee, "__constant");
  parameter.is_local = contains(pointee, "local") || contains(pointee, "__local");
  return parameter;
}

}  // namespace

std::vector<KernelSignature> kernels_in(const std::string& source) {
  const Tokens tokens = tokens_of_source(source);
  std::vector<KernelSignature> kernels;
  bool is_kernel = false;
  bool is_template = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string& token = tokens[at];
    is_kernel = is_kernel || token == "kernel" || token == "__kernel" || token == "__global__";
    is_template = is_template || token == "template";
    if (token == ";" || token == "{" || token == "}") is_kernel = is_template = false;
    if (!is_kernel || token != "(") continue;
    KernelSignature kernel{tokens[at - 1], {}, is_template};
    const std::vector<Tokens> parts = parts_of_parenthesis(tokens, at);
    // An attribute has a parenthesis too, and a declaration has no body.
    if (at + 1 >= tokens.size() || tokens[at + 1] != "{") continue;
    for (const Tokens& part : parts) {
      if (!part.empty() && part != Tokens{"void"}) kernel.parameters.push_back(parameter_of(part));
    }
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

}  // namespace vclcheck::own
