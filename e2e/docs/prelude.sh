# What runs before a page's shell samples. A command that fails writes to $FAILURES too, since
# bash ignores some failures, such as one in an argument's $(…).
set -euo pipefail
shopt -s inherit_errexit

fail() {
  echo "$*" >>"$FAILURES"
  return 1
}

# Whatever address a sample names, it reaches only the test's server.
curl() {
  local real=(curl -q -sS --noproxy '*' --connect-to "::${PRIMITIVES_URL#http://}") status headers
  if [[ " $* " == *" -N "* ]]; then
    # A stream has no end, so it is left once its status is in.
    read -r status < <(exec "${real[@]}" -i "$@")
    kill $! || true
  else
    headers=$(mktemp -p "$HOME")
    command "${real[@]}" -D "$headers" "$@" || fail "curl $*: exit status $?"
    status=$(grep '^HTTP/' "$headers" | tail -n 1)
  fi
  [[ $status == HTTP/*\ 2??\ * ]] || fail "curl $*: $status"
}

primitives() { node "$CLI" "$@" || fail "primitives $*: exit status $?"; }

npm() { fail "npm $*: list it in NOT_RUN"; }
npx() { fail "npx $*: list it in NOT_RUN"; }
docker() { fail "docker $*: list it in NOT_RUN"; }

# For a page's setup.
given() { curl -H "Authorization: Bearer $KEY" "$@"; }
