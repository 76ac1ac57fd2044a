#!/bin/sh
# Submits the jobs again whenever the JobManager at $PGTREMOR_FLINK has forgotten them, as it has after any restart.
# With the argument "check" it is a health check instead, which passes while both jobs run.
#
# A job that was stopped on purpose stays in the JobManager's list, so "serve jobs --stop" and "--restart" are left
# alone. The list is read with wget, since a benchmark on this machine would feel a JVM that starts every few seconds.
set -eu

# Prints the JobManager's jobs, one on a line, or fails if it does not answer.
list_jobs() {
  overview=$(wget -q -T 10 -t 1 -O - "$PGTREMOR_FLINK/jobs/overview") || return
  printf '%s\n' "$overview" | tr '{' '\n'
}

# both_match LIST PATTERN succeeds if each job has a line in the list that matches the pattern.
both_match() {
  for job in pgtremor-spikes pgtremor-fluctuation; do
    printf '%s\n' "$1" | grep -F "\"name\":\"$job\"" | grep -q "$2" || return
  done
}

if [ "${1:-}" = check ]; then
  both_match "$(list_jobs)" '"state":"RUNNING"'
  exit
fi

while sleep "${JOB_WATCH_SECONDS:-10}"; do
  if listed=$(list_jobs) && ! both_match "$listed" .; then
    # It fails while Kafka or the TaskManager is still starting, and is then tried again.
    pgtremor serve jobs || true
  fi
done
