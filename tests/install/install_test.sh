#!/usr/bin/env bash
# Installs a build into a temporary folder, and uses it from there as its users would.
#
#   install_test.sh BUILD_FOLDER CXX_COMPILER
set -euo pipefail
build=$1 compiler=$2
here=$(dirname "$(readlink -f "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect CODE TEXT COMMAND...: the command exits with CODE, and prints TEXT on either stream.
expect() {
  local code=0 output
  output=$("${@:3}" 2>&1) || code=$?
  [[ $code == "$1" && $output == *"$2"* ]] ||
    fail "${*:3}: expected exit $1 and \"$2\"; got exit $code and: $output"
}

completions() {
  COMP_WORDS=("$@")
  COMP_CWORD=$(($# - 1))
  _beadwork beadwork "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}

echo "An installation can be moved, and does not name the checkout"
cmake --install "$build" --prefix "$work/first" >/dev/null
mv first prefix
PATH=$work/prefix/bin:$PATH
! grep -rF "$(dirname "$(dirname "$here")")/" prefix --include='*.cmake' || fail "the checkout is named"
diff -r "$here/../../configs" prefix/share/beadwork/examples
expect 0 "D. E. Shaw" cat prefix/share/doc/beadwork/NOTICE

echo "An outside project builds against the library"
cmake -S "$here/project" -B project -DCMAKE_PREFIX_PATH="$work/prefix" \
  -DCMAKE_CXX_COMPILER="$compiler" >/dev/null
cmake --build project >/dev/null
printf '[system]\nbeta = 8\nparticles = 3\nexternal = 0.5*x^2\n' >well.ini
expect 0 "energy  0.375" project/classical_limit well.ini well.h5
expect 0 "within its error" project/oscillator

echo "The program reads that project's result, with no OpenCL driver"
export OCL_ICD_VENDORS=$work/no-drivers
expect 0 '"mean": 0.375' beadwork show well.h5 --json
expect 0 "beta = 8" beadwork show well.h5 --config
expect 0 "energy,0.375,0," beadwork export well.h5
expect 0 "Wrote well.html" beadwork report well.h5
expect 0 "Wrote well-2.html" beadwork report well.h5
grep -q "Chart.js v3" well.html || fail "the page lacks its plotting library"
expect 2 "--force" beadwork report well.h5 -o well.html
expect 0 "Wrote well.html" beadwork report well.h5 -o well.html --force
expect 2 "the result being read" beadwork export well.h5 -o ./well.h5 --force
expect 2 'did you mean "trajectory"' beadwork export well.h5 --what trajectroy
expect 2 "holds no paths" beadwork export well.h5 --what xyz
expect 2 '"exit_code": 2' beadwork show well.ini --json
expect 2 'did you mean "show"' beadwork shwo well.h5
expect 2 "no option --forc" beadwork report well.h5 --forc
expect 2 "needs a value" beadwork report well.h5 -o --force
expect 2 "FILE.h5 is missing" beadwork show
expect 1 "standard output" bash -c 'beadwork show well.h5 >/dev/full'
unset OCL_ICD_VENDORS

echo "The manual page and the completion know every command"
# shellcheck source=/dev/null
source prefix/share/bash-completion/completions/beadwork
for command in $(completions beadwork ""); do
  [[ $command == -* ]] && continue
  grep -qF "\\fB$command\\fR" prefix/share/man/man1/beadwork.1 || fail "no $command in the manual"
  expect 0 "--json" completions beadwork "$command" --
done
expect 0 "export" completions beadwork ex
expect 0 "--output" completions beadwork report --ou
expect 0 "trajectory" completions beadwork export --what tr
expect 0 "queues" completions beadwork sweep --vary qu

if command -v dpkg-shlibdeps >/dev/null; then
  echo "The .deb names its dependencies, and its program runs"
  cpack --config "$build/CPackConfig.cmake" -B "$work/package" >/dev/null
  expect 0 "libhdf5" dpkg-deb --field package/*.deb Depends
  expect 0 "pocl-opencl-icd | opencl-icd" dpkg-deb --field package/*.deb Depends
  dpkg-deb --extract package/*.deb unpacked
  expect 0 "0.375" unpacked/usr/bin/beadwork show well.h5
fi
