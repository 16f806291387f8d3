# shellcheck shell=bash
# Completes pmukit's commands, options and choices from their --help. Anything else is a file.
_pmukit() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command=("${COMP_WORDS[0]}") next=1 help words
  while true; do
    help=$("${command[@]}" --help 2>/dev/null)
    words=$(sed -n '/^Subcommands:/I,/^Example/s/^  \([a-z-]\+\) .*/\1/p' <<<"$help")
    [[ -n $words && $next -lt $COMP_CWORD ]] || break
    command+=("${COMP_WORDS[next++]}")
  done
  if [[ $word == -* ]]; then
    words=$(grep -oP '^ +(-\w, ?)?\K--[\w-]+' <<<"$help")
  elif [[ $previous =~ ^--[a-z0-9-]+$ ]]; then
    words=$(grep -oP -- "^ +$previous \K\S+\|\S+" <<<"$help" | tr '|' ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _pmukit pmukit pmukit-aie pmukit-cell pmukit-ebb pmukit-ibs
