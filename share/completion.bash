# Completes the heddle command in bash. Options come from the command's own help.

_heddle() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices
  local program=${COMP_WORDS[0]/#\~/$HOME} command=${COMP_WORDS[1]}
  if ((COMP_CWORD == 1)); then
    choices="run cc toolkit devices explain check profile precompile --help --version"
  elif [[ $before == --target ]]; then
    choices="cpu avx512 avx2 sse4 neon reference spirv sm_75 sm_80 sm_90 gfx90a gfx942 gfx1100"
  elif [[ $word == -* ]]; then
    [[ $command == run ]] && command=cc
    choices=$("$program" "$command" --help 2>/dev/null | grep -oE '(^|[ ,])--?[a-zA-Z][a-zA-Z0-9_-]*' | tr -d ' ,')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" | sort -u)
}

complete -o default -F _heddle heddle
