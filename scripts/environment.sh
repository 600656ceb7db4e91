# shellcheck shell=bash
# Puts the pinned toolchain on PATH, installing it first if need be. The other scripts source this
# file, and so can a Bash prompt.

if [[ -z ${VOXTALLY_ENV_READY:-} ]]; then
  voxtally_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
  "$voxtally_root/scripts/setup" toolchain || return

  export CONDA_PREFIX=$voxtally_root/.pixi/envs/default
  export PATH=$CONDA_PREFIX/bin:$PATH
  export VOXTALLY_THIRD_PARTY=$voxtally_root/.pixi/third-party
  export EM_BINARYEN_ROOT=$voxtally_root/.pixi/envs/binaryen
  export EM_CACHE=$voxtally_root/.pixi/emscripten
  export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
  export CC=gcc CXX=g++
  export VOXTALLY_ENV_READY=1
fi
