#!/usr/bin/env bash
# Drives Orkige's player on a device that ssh can log in to without a question. docs/engines.md shows how to use it.
#
#   --engine-command "ssh.sh start HOST PLAYER..."    PLAYER is the command on the device
#   --engine-push    "ssh.sh push HOST"
#   --engine-pull    "ssh.sh pull HOST"
#
# The device needs a POSIX shell, tar and ps. SSH_COMMAND replaces `ssh`, for example with `ssh -F FILE`.
# shellcheck disable=SC2016 # The device's shell expands the scripts in single quotes.
set -euo pipefail

usage() {
  echo "usage: $0 start|push|pull HOST ... (orkige-testd adds the other arguments)" >&2
  exit 2
}

(($# >= 4)) || usage
action=$1 host=$2
shift 2
if [[ $action == start ]]; then folder=${ORKIGE_TESTD_FOLDER:?needs --engine-push and --engine-pull}; else folder=$1; fi

# While the player runs, copies share its connection, which spares each of them a login.
socket=${TMPDIR:-/tmp}/$folder.ssh
read -ra ssh <<<"${SSH_COMMAND:-ssh}"
ssh+=(-o BatchMode=yes -o ConnectTimeout=5 -o ServerAliveInterval=2 -o ServerAliveCountMax=3 -o LogLevel=ERROR
  -o ControlPersist=no -S "$socket")

# Prints a command line that runs a script with these arguments on the device. The script finds its folder in $0.
remote() {
  local word
  for word in sh -c "$1" ".cache/$folder" "${@:2}"; do printf "'%s' " "${word//\'/\'\\\'\'}"; done
}

# If the link was lost, the device may not have noticed yet, and the last player still holds its port.
end_last_player='
  last=$(cat "$0.pid" 2>/dev/null) && ps -ww -o args= -p "$last" | grep -qF "$0" && kill -s KILL -- "-$last"
  rm -f "$0.pid"'

case $action in
  start)
    variables=()
    for name in $(compgen -e); do
      case $name in
        ORKIGE_TESTD_* | ORKIGE_ENGINE_*) ;;
        ORKIGE_* | OGRE_* | SDL_*) variables+=("$name=${!name}") ;;
      esac
    done
    rm -f "$socket"
    # The terminal merges the player's two outputs, and ends the player when the connection closes.
    exec "${ssh[@]}" -tt -o ControlMaster=yes -o ExitOnForwardFailure=yes \
      -L "127.0.0.1:$ORKIGE_TESTD_PORT:127.0.0.1:$ORKIGE_TESTD_PORT" "$host" \
      "exec $(remote "$end_last_player"'
        echo $$ >"$0.pid" && cd "$0" && env "$@"
        exit' "${variables[@]}" "$@")"
    ;;
  push)
    changed=$2
    shift 2
    if [[ ${1:-} == . ]]; then
      "${ssh[@]}" -o ControlMaster=no "$host" "$(remote "$end_last_player"'; rm -rf "$0"')"
      rm -f "$socket"
      shift
    fi
    [[ -n $(ls -A "$changed") ]] || exit 0
    tar -C "$changed" -cf - . |
      "${ssh[@]}" -o ControlMaster=no "$host" "$(remote 'mkdir -p "$0" && cd "$0" && rm -rf -- "$@" && tar -xmof -' "$@")"
    ;;
  pull)
    "${ssh[@]}" -o ControlMaster=no "$host" \
      "$(remote 'cd "$0" && if [ -f "$1" ]; then cat -- "$1" && rm -- "$1"; fi' "$2")" >"$3"
    ;;
  *) usage ;;
esac
