#include "reference/formula/inference.hpp"

#include "reference/generators/generator.hpp"

namespace vclcheck::formula {
namespace {

bool is_used_as_matrix(const Syntax& syntax, const std::string& name) {
  const bool is_usual_vector = name == "x" || name == "y";
  return std::any_of(syntax.nodes.begin(), syntax.nodes.end(), [&](const Node& node) {
    if (node.of.empty() || syntax.nodes[node.of[0]].name != name) return false;
    if (node.kind == Node::Kind::Product) return !is_usual_vector;
    return node.kind == Node::Kind::Transpose || node.kind == Node::Kind::Tril ||
           node.kind == Node::Kind::Inverse || node.kind == Node::Kind::Solve || node.axis == 1 ||
           node.axis == -2;
  });
}

bool is_generated_matrix(const Syntax& syntax, const std::string& name, const Generated& source) {
  const auto generator = generators().find(source.generator);
  return name == "a" || name == "b" || name == "c" || (name[0] >= 'A' && name[0] <= 'Z') ||
         (generator != generators().end() && !generator->second.fills_any_shape()) ||
         is_used_as_matrix(syntax, name);
}

/// Before a shape is blamed for them.
void refuse_missing_names(const Syntax& syntax, const Definition& definition,
                          const std::map<std::string, Source>& sources) {
  for (const Node& node : syntax.nodes) {
    if (node.kind == Node::Kind::Name && sources.count(node.name) == 0 &&
        !definition.declares(node.name) &&
        std::count(kSizeKeys.begin(), kSizeKeys.end(), node.name) == 0)
      throw Mistake(node.at, "'" + node.name + "' is given neither as an operand nor as a scalar");
  }
}

/// Gives open sizes the names m, n and k of a product, and then others.
class SizeNames {
 public:
  SizeNames(const Syntax& syntax, const std::map<std::string, Dims>& operands)
      : taken_(syntax.names.begin(), syntax.names.end()) {
    for (const char* size : {"m", "n", "k"}) {
      if (operands.count(size) == 0) taken_.erase(size);
    }
    for (const auto& entry : operands) taken_.insert(entry.second.begin(), entry.second.end());
  }

  void suggest(const std::string& size, const std::string& name) {
    if (size[0] != '?' || names_.count(size) != 0) return;
    std::string free = name;
    for (int number = 2; !taken_.insert(free).second; ++number)
      free = name + std::to_string(number);
    names_[size] = free;
  }

  void suggest_rows_and_columns(const Dims& dims) {
    if (dims.size() < 2) return;
    suggest(dims.back(), "n");
    suggest(dims[dims.size() - 2], "m");
  }

  std::string of(const std::string& size) {
    suggest(size, taken_.count("n") == 0 ? "n" : (taken_.count("m") == 0 ? "m" : "k"));
    return size[0] == '?' ? names_.at(size) : size;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, std::string> names_;
};

constexpr auto kIsMatrix = [](const auto& entry) { return entry.second.size() > 1; };

void name_sizes(const Syntax& syntax, const Dims& result,
                std::vector<std::pair<std::string, Dims>>& found) {
  SizeNames names(syntax, {found.begin(), found.end()});
  std::set<std::string> matrix_sizes;
  for (const auto& [name, dims] : found) {
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      if (axis + 2 < dims.size()) {
        names.suggest(dims[axis], "batch");
      } else if (dims[axis] != "1") {
        matrix_sizes.insert(dims[axis]);
      }
    }
  }
  if (matrix_sizes.size() > 2) names.suggest_rows_and_columns(result);
  const auto first_matrix = std::find_if(found.begin(), found.end(), kIsMatrix);
  if (first_matrix != found.end() && (matrix_sizes.size() <= 2 || result.size() < 2))
    names.suggest_rows_and_columns(first_matrix->second);
  for (auto& entry : found) {
    for (std::string& size : entry.second) size = names.of(size);
  }
}

}  // namespace

Definition with_inferred_shapes(Definition definition, const std::map<std::string, Source>& sources,
                                bool has_m) {
  const Syntax syntax = parse(definition.text);
  std::map<std::string, Dims> operands(definition.operands.begin(), definition.operands.end());
  refuse_missing_names(syntax, definition, sources);
  std::map<std::string, std::size_t> values;
  Dims* first_generated = nullptr;
  for (const std::string& name : syntax.names) {
    if (sources.count(name) == 0 || operands.count(name) != 0) continue;
    Dims& dims = operands[name];
    const auto add_open = [&] {
      return dims.emplace_back("?" + name + std::to_string(dims.size()) + "?");
    };
    if (const auto* literal = std::get_if<Literal>(&sources.at(name))) {
      for (const std::size_t size : literal->axes()) {
        if (size == 1) {
          dims.emplace_back("1");
        } else {
          values[add_open()] = size;
        }
      }
      continue;
    }
    add_open();
    if (is_generated_matrix(syntax, name, std::get<Generated>(sources.at(name)))) add_open();
    if (first_generated == nullptr) first_generated = &dims;
  }
  if (has_m && first_generated != nullptr &&
      std::none_of(operands.begin(), operands.end(), kIsMatrix))
    first_generated->emplace_back("?");

  const std::vector<Dims> shapes = shapes_of(syntax, operands, values);
  std::vector<std::pair<std::string, Dims>> found;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const std::string& name = syntax.nodes[i].name;
    if (operands.erase(name) != 0) found.emplace_back(name, shapes[i]);
  }
  name_sizes(syntax, shapes[syntax.result], found);
  // Those that the formula does not use stay, to be refused.
  found.insert(found.end(), operands.begin(), operands.end());
  definition.operands = std::move(found);
  return definition;
}

}  // namespace vclcheck::formula
