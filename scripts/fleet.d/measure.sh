# shellcheck shell=sh
# Runs on each host, in the folder that holds the copy of slotbench. Arguments: SECONDS COMMAND ARGUMENT...
# Prints the result files as a tar archive in base64, and exits as slotbench did. It removes the folder itself, so
# nothing is left even if the connection is lost.

folder=$PWD
trap 'trap "" HUP INT TERM; cd / && rm -rf "$folder"' EXIT
trap 'exit 143' HUP INT TERM PIPE

seconds=$1
command=$2
shift 2
mkdir results
began=$(date +%s)
timeout --foreground --kill-after=10 "$seconds" ./slotbench "$command" --output-dir results "$@" </dev/null >/dev/null 2>log
status=$?
# A run that timeout had to kill gives 137, but so does one killed for memory.
if [ "$status" = 137 ] && [ $(($(date +%s) - began)) -gt "$seconds" ]; then
    status=124
fi
tail -n 20 log >&2
tar -cf - results | gzip | base64
exit "$status"
