#include "reference/formula/syntax.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <cmath>
#include <map>

#include "reference/cases/parameter.hpp"

namespace vclcheck::formula {
namespace {

struct Callable {
  Node::Kind kind;
  std::size_t arguments = 1;
  Function function = Function::Constant;
  std::vector<std::string> settings{};  ///< Whole numbers, which may follow by place or by name.
};

const std::map<std::string, Callable>& callables() {
  using Kind = Node::Kind;
  const auto reduction = [](Kind kind) {
    return Callable{kind, 1, Function::Constant, {"axis", "keepdims"}};
  };
  static const std::map<std::string, Callable> by_name{
      {"abs", {Kind::Elementwise, 1, Function::Abs}},
      {"sqrt", {Kind::Elementwise, 1, Function::Sqrt}},
      {"exp", {Kind::Elementwise, 1, Function::Exp}},
      {"log", {Kind::Elementwise, 1, Function::Log}},
      {"tanh", {Kind::Elementwise, 1, Function::Tanh}},
      {"erf", {Kind::Elementwise, 1, Function::Erf}},
      {"maximum", {Kind::Elementwise, 2, Function::Maximum}},
      {"minimum", {Kind::Elementwise, 2, Function::Minimum}},
      {"where", {Kind::Elementwise, 3, Function::Where}},
      {"sum", reduction(Kind::Sum)},
      {"mean", reduction(Kind::Mean)},
      {"max", reduction(Kind::Max)},
      {"min", reduction(Kind::Min)},
      {"tril", {Kind::Tril, 1, Function::Constant, {"k"}}},
      {"ones_like", {Kind::OnesLike}},
      {"inv", {Kind::Inverse}},
      {"solve", {Kind::Solve, 2}}};
  return by_name;
}

/// Recursive descent, with Python's precedence. Each function gives the index of a node.
class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(tokens_of(text)) {}

  Syntax run() && {
    skip_empty_lines();
    if (next().kind == Token::Kind::End) throw Mistake(0, "it is empty");
    while (next().kind != Token::Kind::End) {
      const std::size_t start = next().at;
      const bool is_assignment = statement();
      if (next().kind != Token::Kind::EndOfLine && next().kind != Token::Kind::End)
        refuse("an operator or the end of the line");
      skip_empty_lines();
      if (!is_assignment && next().kind != Token::Kind::End)
        throw Mistake(start, "this line's value is lost; give it a name, as in t = x * x");
    }
    syntax_.fingerprint += fmt::format("{} {}", syntax_.result, syntax_.overwritten);
    return std::move(syntax_);
  }

 private:
  [[nodiscard]] const Token& next(std::size_t further = 0) const {
    return tokens_[std::min(position_ + further, tokens_.size() - 1)];
  }
  [[nodiscard]] std::size_t last_place() const { return tokens_[position_ - 1].at; }

  bool accept(std::string_view text) {
    if (next().text != text) return false;
    ++position_;
    return true;
  }

  [[noreturn]] void refuse(const std::string& wanted) const {
    const bool is_end = next().kind == Token::Kind::End || next().kind == Token::Kind::EndOfLine;
    throw Mistake(next().at, fmt::format("expected {}, but {}", wanted,
                                         is_end ? "the line ends"
                                                : fmt::format("found '{:.40}'", next().text)));
  }

  void expect(std::string_view text) {
    if (!accept(text)) refuse(fmt::format("'{}'", text));
  }

  void skip_empty_lines() {
    while (next().kind == Token::Kind::EndOfLine) ++position_;
  }

  std::size_t add(Node node) {
    const std::string key =
        fmt::format("{} {} {} {} {} {} {};", static_cast<int>(node.kind), fmt::join(node.of, ","),
                    static_cast<int>(node.function), node.name, node.number,
                    node.axis ? std::to_string(*node.axis) : "", node.keeps_dims);
    const auto [known, is_new] = indices_.emplace(key, syntax_.nodes.size());
    if (!is_new) return known->second;
    if (syntax_.nodes.size() == kMostNodes)
      throw Mistake(node.at, fmt::format("the limit is {} terms", kMostNodes));
    if (node.kind == Node::Kind::Name) syntax_.names.push_back(node.name);
    syntax_.fingerprint += key;
    syntax_.nodes.push_back(std::move(node));
    return known->second;
  }

  std::size_t apply(Function function, std::size_t at, std::vector<std::size_t> arguments) {
    return add({Node::Kind::Elementwise, at, std::move(arguments), function});
  }

  std::size_t constant(double value, std::size_t at) {
    Node node{Node::Kind::Number, at};
    node.number = value;
    return add(node);
  }

  std::size_t variable(const std::string& name, std::size_t at) {
    if (const auto found = assigned_.find(name); found != assigned_.end()) return found->second;
    static const std::map<std::string, double> constants{
        {"inf", HUGE_VAL}, {"pi", 3.141592653589793}, {"True", 1}, {"False", 0}};
    if (constants.count(name) != 0) return constant(constants.at(name), at);
    return add({Node::Kind::Name, at, {}, Function::Constant, name});
  }

  /// Says whether it was an assignment.
  bool statement() {
    static const std::map<std::string_view, Function> updates{{"+=", Function::Add},
                                                              {"-=", Function::Subtract},
                                                              {"*=", Function::Multiply},
                                                              {"/=", Function::Divide}};
    const Token target = next();
    const Token sign = next(1);
    syntax_.overwritten.clear();
    syntax_.accumulates = false;
    if (target.kind != Token::Kind::Name || (sign.text != "=" && updates.count(sign.text) == 0)) {
      accept("return");
      syntax_.result = comparison();
      return false;
    }
    position_ += 2;
    const std::string name(target.text);
    if (sign.text == "=") {
      syntax_.result = comparison();
    } else {
      const std::size_t old = variable(name, target.at);
      syntax_.result = apply(updates.at(sign.text), sign.at, {old, comparison()});
    }
    assigned_[name] = syntax_.result;
    if (std::count(syntax_.names.begin(), syntax_.names.end(), name) != 0) {
      syntax_.overwritten = name;
      syntax_.accumulates = sign.text == "+=" || sign.text == "-=";
    }
    return true;
  }

  std::size_t comparison() {
    static const std::map<std::string_view, Function> relations{
        {"<", Function::Less},       {">", Function::Less},   {"<=", Function::LessEqual},
        {">=", Function::LessEqual}, {"==", Function::Equal}, {"!=", Function::NotEqual}};
    std::size_t left = sum();
    const Token sign = next();
    if (relations.count(sign.text) == 0) return left;
    ++position_;
    std::size_t right = sum();
    if (relations.count(next().text) != 0)
      throw Mistake(next().at, "comparisons cannot be chained; write (a < b) * (b < c)");
    if (sign.text[0] == '>') std::swap(left, right);
    return apply(relations.at(sign.text), sign.at, {left, right});
  }

  std::size_t sum() {
    std::size_t left = product();
    for (Token sign = next(); accept("+") || accept("-"); sign = next())
      left =
          apply(sign.text == "+" ? Function::Add : Function::Subtract, sign.at, {left, product()});
    return left;
  }

  std::size_t product() {
    std::size_t left = signed_power();
    for (Token sign = next(); accept("*") || accept("/") || accept("@"); sign = next()) {
      const std::size_t right = signed_power();
      left = sign.text == "@" ? add({Node::Kind::Product, sign.at, {left, right}})
                              : apply(sign.text == "*" ? Function::Multiply : Function::Divide,
                                      sign.at, {left, right});
    }
    return left;
  }

  /// Every recursion passes through here.
  std::size_t signed_power() {
    const std::size_t at = next().at;
    if (++depth_ > kMostNesting)
      throw Mistake(at, fmt::format("it is nested too deeply; the limit is {}", kMostNesting));
    std::size_t value = 0;
    if (accept("-")) {
      value = apply(Function::Negate, at, {signed_power()});
    } else if (accept("+")) {
      value = signed_power();
    } else {
      value = with_attributes(atom());
      if (const Token sign = next(); accept("**"))
        value = apply(Function::Power, sign.at, {value, signed_power()});
    }
    --depth_;
    return value;
  }

  std::size_t atom() {
    const Token token = next();
    if (accept("(")) {
      const std::size_t inner = comparison();
      expect(")");
      return inner;
    }
    if (token.kind == Token::Kind::Number) return constant(number(), token.at);
    std::string name = word("a name, a number or '('");
    const auto is_module = [&] {
      return name == "np" || name == "numpy" || name == "linalg" || name == "math" ||
             name == "scipy" || name == "special";
    };
    while (is_module() && accept(".")) name = word("a function");
    return accept("(") ? call(name, token.at, {}) : variable(name, token.at);
  }

  std::size_t with_attributes(std::size_t value) {
    while (accept(".")) {
      const std::size_t at = next().at;
      const std::string name = word("T, shape or a function");
      if (name == "T" || name == "mT") {
        value = add({Node::Kind::Transpose, at, {value}});
      } else if (name == "shape") {
        Node length{Node::Kind::Length, at, {value}};
        expect("[");
        length.axis = whole_number();
        expect("]");
        value = add(length);
      } else {
        expect("(");
        value = call(name, at, {value});
      }
    }
    if (next().text == "[") throw Mistake(next().at, "formulas have no indices or slices");
    return value;
  }

  std::string word(const std::string& wanted) {
    if (next().kind != Token::Kind::Name) refuse(wanted);
    return std::string(tokens_[position_++].text);
  }

  double number() {
    const std::string_view text = next().text;
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
      refuse("a number that a double can hold");
    ++position_;
    return value;
  }

  int whole_number() {
    if (accept("True")) return 1;
    if (accept("False")) return 0;
    const int sign = accept("-") ? -1 : 1;
    if (next().kind != Token::Kind::Number || next().text.size() > 9 ||
        next().text.find_first_not_of("0123456789") != std::string_view::npos)
      refuse("a whole number, True or False");
    return sign * static_cast<int>(number());
  }

  void setting(const std::string& function, const Callable& callable, bool is_first, Node& node) {
    if (callable.settings.empty()) {
      throw Mistake(next().at, fmt::format("{} takes {} argument{}", function, callable.arguments,
                                           callable.arguments == 1 ? "" : "s"));
    }
    std::string name = callable.settings[0];
    if (next(1).text == "=") {
      name = word("a name");
      if (std::count(callable.settings.begin(), callable.settings.end(), name) == 0)
        throw Mistake(last_place(), "unknown argument" + suggestion(name, callable.settings));
      expect("=");
    } else if (!is_first) {
      refuse("a named argument");
    } else if (next().kind == Token::Kind::Name && boost::starts_with(function, "m") &&
               function != "mean" && next().text != "None") {
      throw Mistake(next().at,
                    fmt::format("this is the axis; for two values, use {}imum", function));
    }
    if (name == "keepdims") {
      node.keeps_dims = whole_number() != 0;
    } else if (node.axis) {
      throw Mistake(next().at, name + " is given twice");
    } else if (!accept("None")) {
      node.axis = whole_number();
    }
  }

  /// From behind the opening bracket.
  std::size_t call(const std::string& name, std::size_t at, std::vector<std::size_t> arguments) {
    const auto found = callables().find(name);
    if (found == callables().end()) {
      std::vector<std::string> known;
      for (const auto& entry : callables()) known.push_back(entry.first);
      throw Mistake(at, fmt::format("unknown function '{:.40}'{}", name, suggestion(name, known)));
    }
    const Callable& callable = found->second;
    Node node{callable.kind, at, std::move(arguments), callable.function};
    for (std::size_t settings = 0; !accept(")");) {
      if (node.of.size() < callable.arguments) {
        node.of.push_back(comparison());
      } else {
        setting(name, callable, settings++ == 0, node);
      }
      if (next().text != ")" && !accept(",")) refuse("',' or ')'");
    }
    if (node.of.size() < callable.arguments) {
      throw Mistake(at, fmt::format("{} takes {} argument{}", name, callable.arguments,
                                    callable.arguments == 1 ? "" : "s"));
    }
    return add(std::move(node));
  }

  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  std::size_t depth_ = 0;
  std::map<std::string, std::size_t> assigned_;
  std::map<std::string, std::size_t> indices_;
  Syntax syntax_;
};

}  // namespace

Syntax parse(std::string_view text) {
  if (text.size() > kMostCharacters)
    throw Mistake(0, fmt::format("it is too long; the limit is {} characters", kMostCharacters));
  return Parser(text).run();
}

}  // namespace vclcheck::formula
