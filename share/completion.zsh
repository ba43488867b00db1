#compdef heddle
# Completes the heddle command in zsh. Options come from the command's own help.

local command=${words[2]/#%run/cc}
if ((CURRENT == 2)); then
  compadd -- run cc toolkit devices explain check profile precompile --help --version
elif [[ ${words[CURRENT-1]} == --target ]]; then
  compadd -- cpu avx512 avx2 sse4 neon reference spirv sm_75 sm_80 sm_90 gfx90a gfx942 gfx1100
elif [[ $PREFIX == -* ]]; then
  compadd -- $(${(Q)~words[1]} $command --help 2>/dev/null | grep -oE '(^|[ ,])--?[a-zA-Z][a-zA-Z0-9_-]*' | tr -d ' ,')
else
  _files
fi
