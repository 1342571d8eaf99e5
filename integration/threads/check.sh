#!/usr/bin/env bash
# usage: check.sh BUILD COMMAND...
#
# Runs a command whose programs were built with ThreadSanitizer. Fails if the command does, or if any process
# under it made a report, even one that was killed afterwards or whose output nobody read.
set -euo pipefail
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
ORKIGE_BUILD=$(realpath "$1")
shift
reports=$ORKIGE_BUILD/reports
rm -rf "$reports"
mkdir "$reports"

options=(
  "suppressions='$here/suppressions.txt'" "log_path='$reports/tsan'"
  # A player leaves by _exit, without joining its threads.
  report_thread_leaks=0
  # A signal that a test sends must do its usual work, and an exit must be as prompt as usual.
  handle_segv=0 handle_abort=0 atexit_sleep_ms=0 allocator_may_return_null=1
)
export ORKIGE_BUILD TSAN_OPTIONS="${options[*]}"

# Clang 14's runtime cannot start with the widest address randomisation of recent kernels.
fixed_addresses=(setarch "$(uname -m)" -R)
"${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()

status=0
"${fixed_addresses[@]}" "$@" || status=$?
if grep -rq ThreadSanitizer "$reports"; then
  grep -rh -e '^SUMMARY' -e '^ThreadSanitizer' -e '^FATAL' "$reports" | sort | uniq -c || true
  echo "ThreadSanitizer made reports, which are in $reports" >&2
  exit 1
fi
exit "$status"
