#include "reference/formula/shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace vclcheck::formula {
namespace {

class ShapeRules {
 public:
  ShapeRules(const std::map<std::string, Dims>& operands, std::map<std::string, std::size_t> values)
      : operands_(operands), values_(std::move(values)) {}

  std::vector<Dims> run(const Syntax& syntax) && {
    for (const Node& node : syntax.nodes) {
      check_truth_values(node);
      shapes_.push_back(shape_of(node));
    }
    if (const auto old = operands_.find(syntax.overwritten); old != operands_.end()) {
      const Dims& result = shapes_[syntax.result];
      bool is_alike = result.size() == old->second.size();
      for (std::size_t i = 0; is_alike && i < result.size(); ++i)
        is_alike = unify(result[i], old->second[i]);
      if (!is_alike) {
        throw Mistake(syntax.nodes[syntax.result].at,
                      fmt::format("the last line overwrites {}, which is {}, with a value that is "
                                  "{}; assign to another name",
                                  old->first, shown(old->second), shown(result)));
      }
    }
    for (Dims& dims : shapes_) {
      for (std::string& size : dims) size = root(size);
    }
    return std::move(shapes_);
  }

 private:
  [[nodiscard]] std::string root(std::string size) const {
    while (same_as_.count(size) != 0) size = same_as_.at(size);
    return size;
  }

  [[nodiscard]] std::string shown(const std::string& size) const {
    const std::string name = root(size);
    if (values_.count(name) != 0) return std::to_string(values_.at(name));
    return name[0] == '?' ? "any" : name;
  }

  [[nodiscard]] std::string shown(Dims dims) const {
    for (std::string& size : dims) size = shown(size);
    return dims_text(dims);
  }

  bool unify(const std::string& one, const std::string& other) {
    std::string open = root(one);
    std::string kept = root(other);
    if (open == kept) return true;
    if (open[0] != '?') open.swap(kept);
    const bool both_known = is_fixed(shown(open)) && is_fixed(shown(kept));
    if (open[0] != '?' || (both_known && shown(open) != shown(kept))) return false;
    if (values_.count(open) != 0) values_.emplace(kept, values_.at(open));
    same_as_[open] = kept;
    return true;
  }

  [[noreturn]] void disagree(const Node& node, const Dims& a, const Dims& b,
                             const std::string& why) const {
    throw Mistake(node.at, fmt::format("the shapes {} and {} {}", shown(a), shown(b), why));
  }

  /// Only the axes before the last `skipped` ones.
  Dims broadcast(const Node& node, const Dims& a, const Dims& b, std::size_t skipped = 0) {
    Dims both(std::max({a.size(), b.size(), skipped}) - skipped);
    std::size_t back = skipped + both.size();
    for (std::string& size : both) {
      const auto size_in = [back, this](const Dims& dims) {
        return back <= dims.size() ? root(dims[dims.size() - back]) : "1";
      };
      const std::string x = size_in(a);
      const std::string y = size_in(b);
      if (x != "1" && y != "1" && !unify(x, y)) {
        disagree(node, a, b, fmt::format("do not broadcast, as {} meets {}", shown(x), shown(y)));
      }
      size = x == "1" ? y : x;
      --back;
    }
    return both;
  }

  Dims product(const Node& node, const Dims& a, const Dims& b) {
    if (a.empty() || b.empty()) disagree(node, a, b, "have no product; use * for a scalar");
    const std::string& depth = b[b.size() > 1 ? b.size() - 2 : 0];
    if (!unify(a.back(), depth))
      disagree(node, a, b,
               fmt::format("do not fit, as {} meets {}", shown(a.back()), shown(depth)));
    Dims result = broadcast(node, a, b, 2);
    if (a.size() > 1) result.push_back(a[a.size() - 2]);
    if (b.size() > 1) result.push_back(b.back());
    return result;
  }

  const Dims& matrix(const Node& node, bool is_square) {
    const Dims& a = shapes_[node.of[0]];
    if (a.size() < 2 || (is_square && !unify(a.back(), a[a.size() - 2]))) {
      throw Mistake(node.at, fmt::format("this needs a {}matrix, but the shape is {}",
                                         is_square ? "square " : "", shown(a)));
    }
    return a;
  }

  void check_axis(const Node& node) const {
    const Dims& dims = shapes_[node.of[0]];
    const auto rank = static_cast<int>(dims.size());
    if (node.axis && (*node.axis < -rank || *node.axis >= rank))
      throw Mistake(node.at, fmt::format("the shape {} has no axis {}", shown(dims), *node.axis));
  }

  [[nodiscard]] Dims reduced(const Node& node) const {
    check_axis(node);
    Dims dims = shapes_[node.of[0]];
    if (!node.axis) {
      dims.assign(node.keeps_dims ? dims.size() : 0, "1");
      return dims;
    }
    const auto along = dims.begin() + static_cast<std::ptrdiff_t>(axis_index(node, dims));
    *along = "1";
    if (!node.keeps_dims) dims.erase(along);
    return dims;
  }

  Dims shape_of(const Node& node) {
    Dims dims = node.of.empty() ? Dims() : shapes_[node.of[0]];
    switch (node.kind) {
      case Node::Kind::Name:
        return operands_.count(node.name) != 0 ? operands_.at(node.name) : dims;
      case Node::Kind::Number:
      case Node::Kind::OnesLike:
        return dims;
      case Node::Kind::Elementwise:
        for (const std::size_t argument : node.of) dims = broadcast(node, dims, shapes_[argument]);
        return dims;
      case Node::Kind::Transpose:
        if (dims.size() > 1) dims.back().swap(dims[dims.size() - 2]);
        return dims;
      case Node::Kind::Length:
        check_axis(node);
        return {};
      case Node::Kind::Tril:
      case Node::Kind::Inverse:
        return matrix(node, node.kind == Node::Kind::Inverse);
      case Node::Kind::Solve:
        return product(node, matrix(node, true), shapes_[node.of[1]]);
      case Node::Kind::Product:
        return product(node, dims, shapes_[node.of[1]]);
      default:
        return reduced(node);
    }
  }

  /// NumPy adds two comparisons with a logical or. Here, they are the numbers 0 and 1.
  void check_truth_values(const Node& node) {
    const Function f = node.function;
    const bool of_truths =
        !node.of.empty() &&
        std::all_of(node.of.begin() + (f == Function::Where ? 1 : 0), node.of.end(),
                    [&](std::size_t argument) { return is_truth_[argument]; });
    if (of_truths && (f == Function::Add || f == Function::Subtract || f == Function::Negate ||
                      node.kind == Node::Kind::Product))
      throw Mistake(node.at, "these are truth values; make numbers of them, as in 1.0 * (a < b)");
    const bool keeps_truth = f == Function::Multiply || f == Function::Maximum ||
                             f == Function::Minimum || f == Function::Abs || f == Function::Where ||
                             (node.kind >= Node::Kind::Max && node.kind <= Node::Kind::OnesLike);
    is_truth_.push_back((f >= Function::Less && f <= Function::NotEqual) ||
                        (of_truths && keeps_truth));
  }

  const std::map<std::string, Dims>& operands_;
  std::map<std::string, std::size_t> values_;
  std::map<std::string, std::string> same_as_;
  std::vector<Dims> shapes_;
  std::vector<bool> is_truth_;
};

}  // namespace

std::string dims_text(const Dims& dims) {
  return fmt::format("[{}]", fmt::join(dims, ", "));
}

bool is_fixed(const std::string& size) {
  return !size.empty() && size.find_first_not_of("0123456789") == std::string::npos;
}

std::vector<Dims> shapes_of(const Syntax& syntax, const std::map<std::string, Dims>& operands,
                            const std::map<std::string, std::size_t>& values) {
  return ShapeRules(operands, values).run(syntax);
}

std::size_t axis_index(const Node& node, const Dims& argument) {
  const int axis = node.axis.value();
  return static_cast<std::size_t>(axis < 0 ? axis + static_cast<int>(argument.size()) : axis);
}

}  // namespace vclcheck::formula
