#include "app/cli/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace molvolt::cli {

std::string completion_script(std::span<const CommandWords> commands) {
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
