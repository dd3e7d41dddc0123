#include "app/cli/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

namespace molvolt::cli {
namespace {

struct FlagWords {
  std::vector<std::string> names;    // with their dashes
  std::vector<std::string> choices;  // of its value, if that is one of a list
};

struct CommandWords {
  std::string name;  // empty for the window
  std::vector<FlagWords> flags;
};

CommandWords words_of(const CLI::App& command) {
  CommandWords words{command.get_parent() == nullptr ? "" : command.get_name()};
  for (const CLI::Option* option : command.get_options()) {
    FlagWords& flag = words.flags.emplace_back();
    for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
    const std::string text = option->get_option_text();  // as add_choice writes it
    if (text.find('|') != std::string::npos) flag.choices = CLI::detail::split(text.substr(0, text.find(" [")), '|');
  }
  return words;
}

}  // namespace

std::string completion_script(const CLI::App& program) {
  std::vector<CommandWords> commands{words_of(program)};
  for (const CLI::App* command : program.get_subcommands({})) commands.push_back(words_of(*command));
  std::vector<std::string> names;
  std::string flag_cases;
  std::string choice_cases;
  for (const auto& [command, flags] : commands) {
    if (!command.empty()) names.push_back(command);
    std::vector<std::string> all;
    for (const FlagWords& flag : flags) {
      for (const std::string& name : flag.names) {
        all.push_back(name);
        if (!flag.choices.empty())
          choice_cases += fmt::format("        {}:{}) words='{}' ;;\n", command, name, fmt::join(flag.choices, " "));
      }
    }
    flag_cases += fmt::format("        '{}') words='{}' ;;\n", command, fmt::join(all, " "));
  }
  return fmt::format(R"sh(# Completion for molvolt, in bash and zsh. `molvolt completion` writes it.
_molvolt() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} command=${{COMP_WORDS[1]}} commands='{}' words=
    [[ " $commands " == *" $command "* ]] || command=
    case $command:${{COMP_WORDS[COMP_CWORD - 1]}} in
{}    esac
    [[ $word != -* ]] || case $command in
{}    esac
    COMPREPLY=($(compgen -W "$words" -- "$word"))
    if [[ $COMP_CWORD == 1 && $word != -* ]]; then
        COMPREPLY=($(compgen -W "$commands" -- "$word"))
        local IFS=$'\n'
        [[ -z ${{COMPREPLY[*]}} ]] || COMPREPLY+=($(compgen -f -- "$word"))
    fi
}}
if [[ -n ${{ZSH_VERSION-}} ]]; then autoload -U compinit bashcompinit && compinit && bashcompinit; fi
complete -o default -F _molvolt molvolt
)sh",
                     fmt::join(names, " "), choice_cases, flag_cases);
}

}  // namespace molvolt::cli
