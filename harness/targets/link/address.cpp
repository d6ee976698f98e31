#include "harness/targets/link/address.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"

namespace vclcheck {
namespace {

/// Nobody could answer a prompt, as several links start at once.
constexpr const char* kNoPrompts = "-oBatchMode=yes";

bool is_port(const std::string& text) {
  return !text.empty() && text.size() <= 5 && boost::all(text, boost::is_digit()) &&
         std::stoi(text) >= 1 && std::stoi(text) <= 65535;
}

std::string bracketed(const std::string& host) {
  return boost::contains(host, ":") ? "[" + host + "]" : host;
}

}  // namespace

Address::Address(const std::string& text)
    : is_adb(boost::istarts_with(text, "adb://")),
      host(boost::trim_right_copy_if(text.substr(6), boost::is_any_of("/"))) {
  const auto refuse = [&](const char* why) {
    throw InputError(fmt::format("--on {}: {}; write ssh://[USER@]HOST[:PORT] or adb://SERIAL",
                                 printable(text), why));
  };
  if (text != printable(text) || boost::contains(text, "\n"))
    refuse("it holds a control character");
  if (const std::size_t at = host.rfind('@'); !is_adb && at != std::string::npos) {
    user = host.substr(0, at);
    host.erase(0, at + 1);
    if (user.empty()) refuse("the user's name is empty");
  }
  const std::size_t colon = host.rfind(':');
  if (!is_adb && colon != std::string::npos && colon > 0 &&
      (colon == host.find(':') || host[colon - 1] == ']')) {
    port = host.substr(colon + 1);
    host.erase(colon);
    if (!is_port(port)) refuse("its port is no number from 1 to 65535");
  }
  if (!is_adb && boost::starts_with(host, "[") && host.back() == ']')
    host = host.substr(1, host.size() - 2);
  if (host.empty()) refuse("it names no machine");
  if (is_adb) return;
  // ssh puts both names into a ProxyCommand, which a shell reads.
  const auto is_plain = boost::is_alnum() || boost::is_any_of("._-:%+");
  if (!boost::all(host, is_plain) || host.front() == '-') refuse("that is no host's name");
  if (boost::starts_with(user, "-") || user.find_first_of("'`\";&<>|(){}$") != std::string::npos)
    refuse("that is no user's name");
}

std::string Address::name() const {
  return port.empty() ? host : bracketed(host) + ":" + port;
}

std::vector<std::string> Address::command(const std::string& line) const {
  if (is_adb) return {"adb", "-s", host, "shell", "-T", line};
  std::vector<std::string> words{"ssh", "-T", kNoPrompts};
  if (!user.empty()) words.insert(words.end(), {"-l", user});
  if (!port.empty()) words.insert(words.end(), {"-p", port});
  words.insert(words.end(), {"--", host, line});
  return words;
}

std::vector<std::string> Address::copy_command(const std::filesystem::path& file,
                                               const std::string& there) const {
  std::vector<std::string> words{"scp", "-q", kNoPrompts};
  if (!port.empty()) words.insert(words.end(), {"-P", port});
  words.insert(words.end(),
               {"--", std::filesystem::absolute(file),
                fmt::format("{}{}{}:{}", user, user.empty() ? "" : "@", bracketed(host), there)});
  return words;
}

}  // namespace vclcheck
