# shellcheck shell=bash
# Completes commands, options, choices and hardware names, by asking pmukit. Anything else is a file.

# Usage: _pmukit_names PROGRAM FAMILY OPTION
_pmukit_names() {
  local aie=("$1")
  [[ $1 == *-aie ]] || aie+=(aie)
  case $3 in
    --cpu | --device) "$1" reg list ${2:+"$2"} | awk 'listed { print $2 } /^Family / { listed = 1 }' ;;
    --metric-set) "${aie[@]}" sets --format csv | awk -F, '$3 == "true" { print $1 }' ;;
  esac
}

_pmukit() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local program=${COMP_WORDS[0]/#\~/$HOME} verbs=() next=1 help words family='' register='' typed
  # Bash makes the = of --option=value a word of its own.
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  while true; do
    help=$("$program" "${verbs[@]}" --help 2>/dev/null)
    words=$(sed -n '/^Subcommands:/I,/^Example/s/^  \([a-z-]\+\) .*/\1/p' <<<"$help")
    [[ -n $words && $next -lt $COMP_CWORD ]] || break
    verbs+=("${COMP_WORDS[next++]}")
  done
  for typed in "${COMP_WORDS[@]:next:COMP_CWORD-next}"; do
    [[ $typed != *.* ]] || register=${register:-$typed}
  done
  if [[ ${verbs[0]} == reg ]]; then
    family=${register%%.*}
  elif [[ ${program##*/} == pmukit ]]; then
    family=${verbs[0]}
  fi
  if [[ $word == -* ]]; then
    words=$(grep -P '^  -' <<<"$help" | grep -oP '(^  |,)\K--[\w-]+')
  elif [[ $previous =~ ^--[a-z0-9-]+$ ]]; then
    words=$(
      grep -oP -- "^ +$previous \K\S+\|\S+" <<<"$help" | tr '|' ' '
      _pmukit_names "$program" "$family" "$previous" 2>/dev/null
    )
  elif [[ ${verbs[0]} == reg && ${#verbs[@]} == 2 && -z $register && $previous != -o ]]; then
    words=$("$program" reg list --format csv | awk -F, 'NR > 1 { print $1 }')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" | uniq)
}
complete -o default -F _pmukit pmukit pmukit-aie pmukit-cell pmukit-ebb pmukit-ibs
