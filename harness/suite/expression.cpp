#include "harness/suite/expression.hpp"

#include <charconv>
#include <stdexcept>

#include "harness/formats/lines.hpp"
#include "protocol/kernel_numbers.hpp"

namespace vclcheck {
namespace {

double real_in(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  throw std::domain_error("computes with a complex number");
}

std::int64_t applied_to(char operation, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  bool overflows = false;
  if (operation == '+') {
    overflows = __builtin_add_overflow(left, right, &result);
  } else if (operation == '-') {
    overflows = __builtin_sub_overflow(left, right, &result);
  } else if (operation == '*') {
    overflows = __builtin_mul_overflow(left, right, &result);
  } else if (right == 0) {
    throw std::domain_error("divides by zero");
  } else {
    result = operation == '/' ? left / right : left % right;
  }
  // The lowest number has no quotient by -1.
  if (overflows || result == INT64_MIN) throw std::domain_error("overflows");
  return result;
}

Value applied_to(const std::string& operation, const Value& left, const Value& right) {
  const double a = real_in(left);
  const double b = real_in(right);
  if (operation.size() > 1) return (operation == "min") == (a < b) ? left : right;
  if (std::holds_alternative<std::int64_t>(left) && std::holds_alternative<std::int64_t>(right))
    return applied_to(operation[0], std::get<std::int64_t>(left), std::get<std::int64_t>(right));
  if (operation == "+" || operation == "-") return operation == "+" ? a + b : a - b;
  if (operation == "*") return a * b;
  if (b == 0) throw std::domain_error("divides by zero");
  return operation == "/" ? a / b : std::fmod(a, b);
}

Value converted(const Value& value, const NumberType& type) {
  if (type.floating) return std::holds_alternative<Scalar>(value) ? value : real_in(value);
  if (std::holds_alternative<std::int64_t>(value)) return value;
  if (!(std::abs(real_in(value)) < 9e18)) throw std::domain_error("overflows");
  return static_cast<std::int64_t>(real_in(value));
}

}  // namespace

class Expression::Parser {
 public:
  explicit Parser(Expression& expression) : text_(expression.text_), out_(expression.postfix_) {}

  void parse() {
    chain("+-");
    if (peek() != 0 || at_ < text_.size()) refuse("one of + - * / %");
  }

 private:
  static constexpr int kDeepest = 100;

  [[noreturn]] void refuse(const std::string& expected) const {
    if (at_ >= text_.size()) throw std::invalid_argument(excerpt(text_) + " ends too early");
    throw std::invalid_argument("expected " + expected + " at " + excerpt(text_.substr(at_)));
  }

  char peek() {
    at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    return text_[at_];
  }

  void expect(char c) {
    if (peek() != c) refuse(c == ')' ? "one of + - * / % )" : std::string(1, c));
    ++at_;
  }

  void chain(std::string_view operators) {
    const auto take_part = [&] { operators == "+-" ? chain("*/%") : operand(); };
    take_part();
    while (operators.find(peek()) != std::string_view::npos) {
      const std::string operation(1, text_[at_++]);
      take_part();
      out_.push_back({operation});
    }
  }

  void operand() {
    if (++depth_ > kDeepest) throw std::invalid_argument("is nested too deeply");
    const char c = peek();
    if (c == '-') {
      ++at_;
      out_.push_back({"", "", std::int64_t{-1}});
      operand();
      out_.push_back({"*"});
    } else if (c == '(') {
      ++at_;
      chain("+-");
      expect(')');
    } else if ((c >= '0' && c <= '9') || c == '.') {
      number();
    } else if (const std::string name = word(); peek() == '(') {
      call(name);
    } else {
      out_.push_back({"", name});
    }
    --depth_;
  }

  std::string word() {
    const std::size_t start = peek() != 0 ? at_ : text_.size();
    while (std::isalnum(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '_' ||
           text_[at_] == '.')
      ++at_;
    if (at_ == start) refuse("a number or a name");
    return text_.substr(start, at_ - start);
  }

  void number() {
    const char* const end = text_.data() + text_.size();
    std::int64_t whole = 0;
    double real = 0;
    const auto as_whole = std::from_chars(&text_[at_], end, whole);
    const auto as_real = std::from_chars(&text_[at_], end, real);
    const bool is_whole = as_whole.ptr == as_real.ptr;
    if ((is_whole ? as_whole.ec : as_real.ec) != std::errc()) refuse("a number in range");
    at_ = static_cast<std::size_t>(as_real.ptr - text_.data());
    if (!is_whole && text_[at_] == 'f') ++at_;
    out_.push_back({"", "", is_whole ? Value(whole) : Value(real)});
  }

  void call(const std::string& name) {
    const bool takes_two = name == "min" || name == "max";
    if (!takes_two && name != "sqrt" && name != "sizeof" && number_type_named(name) == nullptr) {
      throw std::invalid_argument(
          excerpt(name) + " is none of sizeof, sqrt, min and max, and no type like u64 or f32");
    }
    expect('(');
    if (name == "sizeof") {
      out_.push_back({"", word() + ".sizeof"});
      return expect(')');
    }
    chain("+-");
    if (takes_two) {
      expect(',');
      chain("+-");
    }
    expect(')');
    out_.push_back({name});
  }

  const std::string& text_;
  std::vector<Step>& out_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

Expression::Expression(std::string text) : text_(std::move(text)) {
  Parser(*this).parse();
}

std::vector<std::string> Expression::names() const {
  std::vector<std::string> found;
  for (const Step& step : postfix_) {
    if (!step.name.empty()) found.push_back(step.name);
  }
  return found;
}

std::string Expression::forced_type() const {
  const std::string& last = postfix_.back().operation;
  return number_type_named(last) != nullptr ? last : "";
}

Expression Expression::unforced() const {
  Expression inner = *this;
  if (!forced_type().empty()) inner.postfix_.pop_back();
  return inner;
}

Value Expression::value(const LookUp& look_up) const {
  std::vector<Value> stack;
  for (const Step& step : postfix_) {
    if (step.operation.empty()) {
      stack.push_back(step.name.empty() ? step.number : look_up(step.name));
    } else if (const NumberType* type = number_type_named(step.operation)) {
      stack.back() = converted(stack.back(), *type);
    } else if (step.operation == "sqrt") {
      stack.back() = std::sqrt(real_in(stack.back()));
    } else {
      const Value right = stack.back();
      stack.pop_back();
      stack.back() = applied_to(step.operation, stack.back(), right);
    }
  }
  return stack.back();
}

}  // namespace vclcheck
