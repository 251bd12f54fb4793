# Sourced by the checks that need the corpus, or tools beyond Rust and LLVM. Gives them $work, a temporary folder.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1
export npm_config_audit=false npm_config_fund=false npm_config_loglevel=error

# Checks run side by side, and an installer wants its folder to itself.
ci_folder=$PWD/.ci
alone() {
  flock "$ci_folder" "$@"
}

# The corpus is other projects' test files, with scorers for them. It lies beside the checkout, if anywhere.
corpus=$(dirname "$(pwd -P)")/shared

# A comparison over an empty folder finds no miss, so a corpus that lacks files must stop the check.
require_whole_corpus() {
  local folder least found
  while read -r folder least; do
    found=$(find -L "$corpus/$folder" -type f \( -name '*.mlir' -o -name '*.td' \) | wc -l) || true
    if [ "$found" -lt "$least" ]; then
      echo "The corpus is incomplete: $corpus/$folder has $found of its $least files" >&2
      exit 1
    fi
  done <"$ci_folder/corpus.txt"
}

# with_corpus TITLE: starts a part of a check that reads the corpus, and is false where there is none.
# .ci/run lists the parts that were left out when it ends.
with_corpus() {
  if [ ! -e "$corpus" ] && [ ! -L "$corpus" ]; then
    echo "== Left out of ${0##*/}: $1"
    return 1
  fi
  echo "== $1"
  require_whole_corpus
}

from_debian() {
  local missing=() package sudo=
  for package; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=sudo
  alone $sudo apt-get update -qq
  alone $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# from_conda_forge PROGRAM PACKAGE...: puts only that program on PATH, not the tools that come with it.
from_conda_forge() {
  command -v micromamba >/dev/null || { echo "micromamba is needed to install $2" >&2 && exit 2; }
  alone micromamba create --yes --quiet --prefix "$work/conda/$1" --channel conda-forge "${@:2}"
  mkdir -p "$work/bin"
  ln -s "$work/conda/$1/bin/$1" "$work/bin/$1"
  PATH=$work/bin:$PATH
}

from_pypi() {
  python3 -c 'import ensurepip' 2>/dev/null || from_debian python3-venv python3-dev
  python3 -m venv "$work/python"
  "$work/python/bin/pip" install --quiet "$@"
  PATH=$work/python/bin:$PATH
}

# Node 20.19 is the first that can `require` a module. Debian 12 has Node 18.
use_node() {
  if ! node -e 'process.exit(process.features.require_module ? 0 : 1)' 2>/dev/null; then
    from_conda_forge node nodejs=22
    PATH=$work/conda/node/bin:$PATH
  fi
  # Build addons against the installed headers, not a download.
  npm_config_nodedir=$(node -p 'path.resolve(process.execPath, "../..")')
  export npm_config_nodedir
}

# Moves to a git repository that holds a copy of the working tree, so that builds leave no litter.
enter_copy() {
  mkdir "$work/copy"
  git ls-files -z --cached --others --exclude-standard |
    tar --create --null --files-from=- --ignore-failed-read | tar --extract --no-same-owner --directory="$work/copy"
  cd "$work/copy"
  git init --quiet --initial-branch=main
  git add --all
  git -c user.name=CI -c user.email=ci@localhost commit --quiet --message=Copy
}

# workspace_test NAME [ARGUMENT]...: runs one test program, and fails if that runs no test.
# With `--package`, cargo would choose other features and build the dependencies again.
workspace_test() {
  cargo test --workspace --test "$1" -- "${@:2}" | tee "$work/test.log"
  grep -q '^test result: ok. [1-9]' "$work/test.log"
}
