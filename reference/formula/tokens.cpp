#include "reference/formula/tokens.hpp"

#include <algorithm>

namespace vclcheck::formula {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_in_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// It takes in letters that follow, so that "2x" is one bad number.
std::size_t length_of_number(std::string_view rest) {
  std::size_t end = 1;
  for (; end < rest.size(); ++end) {
    const bool signs_exponent =
        (rest[end] == '-' || rest[end] == '+') && (rest[end - 1] == 'e' || rest[end - 1] == 'E');
    if (!is_in_word(rest[end]) && rest[end] != '.' && !signs_exponent) break;
  }
  return end;
}

Token token_at(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (is_digit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1])))
    return {Token::Kind::Number, rest.substr(0, length_of_number(rest)), at};
  if (is_in_word(rest[0])) {
    const auto length = std::find_if_not(rest.begin(), rest.end(), is_in_word) - rest.begin();
    return {Token::Kind::Name, rest.substr(0, static_cast<std::size_t>(length)), at};
  }
  for (const std::string_view sign : {"**", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/="}) {
    if (rest.substr(0, 2) == sign) return {Token::Kind::Sign, rest.substr(0, 2), at};
  }
  if (rest[0] == '^') throw Mistake(at, "a power is written as x ** 2");
  if (std::string_view("+-*/@<>=()[],.").find(rest[0]) != std::string_view::npos)
    return {Token::Kind::Sign, rest.substr(0, 1), at};
  throw Mistake(at, rest[0] > ' ' && rest[0] <= '~'
                        ? "formulas have no '" + std::string(1, rest[0]) + "'"
                        : "this is no plain ASCII character; type it anew");
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  int open_brackets = 0;
  bool is_continued = false;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '#') {
      at = std::min(text.find('\n', at), text.size());
    } else if (std::string_view(" \t\r\n;\\").find(c) != std::string_view::npos) {
      if (c == ';' || (c == '\n' && open_brackets <= 0 && !is_continued))
        tokens.push_back({Token::Kind::EndOfLine, text.substr(at, 1), at});
      is_continued = c == '\\' || (is_continued && c != '\n');
      ++at;
    } else {
      if (is_continued) throw Mistake(at, "a backslash must end its line");
      at += tokens.emplace_back(token_at(text, at)).text.size();
      open_brackets += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    }
  }
  tokens.push_back({Token::Kind::End, "", text.find_last_not_of(" \t\r\n") + 1});
  return tokens;
}

bool is_name(std::string_view word) {
  return !word.empty() && !is_digit(word[0]) && std::all_of(word.begin(), word.end(), is_in_word);
}

}  // namespace vclcheck::formula
