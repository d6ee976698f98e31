#include "harness/tools/fitting/own_cases.hpp"

#include <unordered_set>

#include "harness/findings/excuses.hpp"
#include "harness/suite/case_id.hpp"
#include "harness/tools/fitting/made_cases.hpp"

namespace vclcheck {

Bindings own_bindings(const std::vector<LibraryChoice>& libraries) {
  Bindings bindings;
  for (const LibraryChoice& library : libraries) {
    for (const WorkerProgram& worker : library.workers) {
      Target any{{library.name, library.setting}, {}};
      any.device.backend = worker.backend;
      auto binding = library.bind(any);
      if (!binding->own_operations().empty()) bindings.push_back(std::move(binding));
    }
  }
  return bindings;
}

void add_fitted_cases(const Bindings& bindings, std::vector<NamedCase>& cases) {
  if (bindings.empty()) return;
  std::unordered_set<std::string> ids;
  for (const NamedCase& named : cases) ids.insert(named.id);
  std::vector<NamedCase> all;
  for (const NamedCase& named : cases) {
    all.push_back(named);
    for (const auto& binding : bindings) {
      std::optional<Case> fitted =
          is_ours(*named.table) ? binding->fitted(named.content) : std::nullopt;
      if (!fitted) continue;
      // The name of an operation may follow the parameters.
      std::string id = named.id;
      id.replace(id.rfind('/') + 1, parameter_id(named.content).size(), parameter_id(*fitted));
      if (ids.insert(id).second) all.push_back({id, std::move(*fitted), named.table, true});
    }
  }
  cases = std::move(all);
}

Suite select_cases_for(const CaseSelection& selection, const TargetSelection& targets) {
  std::vector<std::string> files;
  std::copy_if(targets.libraries.begin(), targets.libraries.end(), std::back_inserter(files),
               is_library_file);
  if (files.empty()) return select_cases(selection);
  const Bindings bindings = own_bindings(choose_libraries(files));
  return select_cases(selection, [&](std::vector<NamedCase>& cases) {
    add_fitted_cases(bindings, cases);
    if (selection.paths.empty()) add_made_cases(bindings, files.front(), cases);
  });
}

}  // namespace vclcheck
