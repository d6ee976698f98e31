#include "reference/formula/schedule.hpp"

namespace vclcheck::formula {
namespace {

using Part = Schedule::Part;
using Need = std::pair<std::size_t, Part>;

Need need_of(const std::vector<Step>& steps, const Step& step, std::size_t argument, Part part) {
  if (step.function == Function::Transpose && part != Part::All)
    part = part == Part::Rows ? Part::Cols : Part::Rows;
  if (step.function == Function::Product && (part == Part::Rows) != (argument == 0))
    part = Part::All;
  const Step& given = steps[step.of.at(argument)];
  const bool is_repeated = (part == Part::Rows ? given.rows : given.cols) == 1;
  return {step.of.at(argument), is_repeated ? Part::All : part};
}

/// What the result needs, directly or not.
std::set<Need> needs_of(const std::vector<Step>& steps, Part of_result) {
  std::set<Need> needs{{steps.size() - 1, of_result}};
  for (std::size_t i = steps.size(); i-- > 0;) {
    const Step& step = steps[i];
    const bool is_whole = step.function == Function::Flatten || step.function == Function::Solve;
    if (is_whole && (needs.count({i, Part::Rows}) != 0 || needs.count({i, Part::Cols}) != 0))
      needs.insert({i, Part::All});
    for (const Part part : {Part::All, Part::Rows, Part::Cols}) {
      if (needs.count({i, part}) == 0) continue;
      for (std::size_t j = 0; j < step.arity(); ++j) needs.insert(need_of(steps, step, j, part));
      if (part == Part::All) break;
    }
  }
  return needs;
}

std::size_t block_for(const std::vector<Step>& steps, const std::vector<Schedule::Task>& tasks) {
  constexpr std::size_t kElements = 8192;
  constexpr std::size_t kForProducts = 64;
  std::size_t widest = 1;
  std::size_t least = 1;
  for (const Schedule::Task& task : tasks) {
    if (task.part == Part::All) continue;
    const Step& step = steps[task.step];
    widest = std::max(widest, task.part == Part::Rows ? step.cols : step.rows);
    if (step.function == Function::Product) least = kForProducts;
  }
  return std::max(kElements / widest, least);
}

}  // namespace

Schedule::Schedule(const std::vector<Step>& steps) {
  const Step& result = steps.back();
  length = result.rows > 1 ? result.rows : result.cols;
  const std::set<Need> needs =
      needs_of(steps, result.rows > 1 || length == 1 ? Part::Rows : Part::Cols);
  std::map<Need, std::size_t> places;
  for (const bool is_shared : {true, false}) {
    shared = tasks.size();
    for (const auto& [index, part] : needs) {
      if ((part == Part::All) != is_shared) continue;
      Task task{index, part, !is_shared && places.count({index, Part::All}) != 0};
      if (task.is_slice) task.inputs = {places.at({index, Part::All})};
      for (std::size_t j = 0; !task.is_slice && j < steps[index].arity(); ++j)
        task.inputs.push_back(places.at(need_of(steps, steps[index], j, part)));
      places[{index, part}] = tasks.size();
      tasks.push_back(std::move(task));
    }
  }
  std::vector<bool> is_used_later(tasks.size());
  for (std::size_t i = tasks.size(); i-- > 0;) {
    for (const std::size_t input : tasks[i].inputs) {
      if (!is_used_later[input] && (input < shared) == (i < shared))
        tasks[i].frees.push_back(input);
      is_used_later[input] = true;
    }
  }
  block = block_for(steps, tasks);
}

std::vector<bool> feeds_sums(const std::vector<Step>& steps) {
  std::vector<bool> feeds(steps.size());
  for (std::size_t i = steps.size(); i-- > 0;) {
    const Function f = steps[i].function;
    if (!feeds[i] && f != Function::RowSum && f != Function::Product && f != Function::Solve)
      continue;
    for (std::size_t j = 0; j < steps[i].arity(); ++j) feeds[steps[i].of.at(j)] = true;
  }
  return feeds;
}

}  // namespace vclcheck::formula
