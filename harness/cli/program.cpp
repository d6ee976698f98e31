#include "harness/cli/program.hpp"

#include <cstdlib>

#include "harness/base/console.hpp"
#include "harness/base/interruption.hpp"
#include "harness/cli/declarations.hpp"
#include "harness/cli/manuals.hpp"
#include "harness/suite/operation_file.hpp"
#include "protocol/system/system.hpp"
#include "reference/cases/parameter.hpp"

namespace vclcheck {
namespace {

/// Throws InputError with the nearest name, if the parser stopped at a command or an option.
void suggest_for_unknown_word(const CLI::App& app) {
  const CLI::App* command = &app;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  const std::vector<std::string> rest = app.remaining(true);
  if (rest.empty()) return;
  const std::string word = rest.front().substr(0, rest.front().find('='));
  const bool is_option = word.rfind('-', 0) == 0;
  const std::vector<std::string> known =
      is_option ? option_names(*command) : command_names(*command);
  if (known.empty()) return;
  throw InputError(fmt::format("unknown {} '{}'{}", is_option ? "option" : "command", word,
                               suggestion(word, known)));
}

void add_generator(CLI::App& app, Action& chosen, const char* name,
                   std::string (*text)(const CLI::App&)) {
  app.add_subcommand(name)->group("")->callback([&app, &chosen, text] {
    chosen = [&app, text] {
      std::cout << text(app);
      return ExitCode::Ok;
    };
  });
}

}  // namespace

int run_program(int argc, char** argv) {
  load_shipped_operations();
  CLI::App app("Checks that a device and its driver compute linear algebra correctly.", "vclcheck");
  Action chosen;
  declare_command_line(app, chosen);
  // For the build.
  add_generator(app, chosen, "print-man-page", man_page);
  add_generator(app, chosen, "print-bash-completion", bash_completion);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) suggest_for_unknown_word(app);
    return app.exit(error) == 0 ? 0 : static_cast<int>(ExitCode::BadInput);
  }
  if (chosen == nullptr) throw InputError("a command is missing\n" + app.help());
  // Commands with nothing to finish are best ended by the signal itself.
  for (const char* command : {"run", "bench", "hunt", "soak"}) {
    if (app.got_subcommand(command)) catch_interruptions();
  }
  os::keep_freed_memory();
  const ExitCode code = chosen();
  if (!std::cout.flush() && errno != EPIPE)
    throw InputError("the standard output cannot be written");
  return static_cast<int>(code);
}

}  // namespace vclcheck
