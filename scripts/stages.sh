# Runs a script's stages and times them. The script sources this from the project's root.
# shellcheck shell=bash

# run_stages "ALL STAGES" [STAGE]...: calls the function stage_NAME for each stage given, or else for all, until one
# fails. It ends with a table of their times.
run_stages() {
    local all=$1 stage
    shift
    for stage in "$@"; do
        if ! declare -F "stage_$stage" >/dev/null; then
            echo "usage: $0 [STAGE]...; the stages are: $all" >&2
            exit 2
        fi
    done
    stage_table='' running_stage=''
    trap print_stage_table EXIT
    for stage in ${*:-$all}; do
        echo "== $stage"
        running_stage=$stage stage_start=$SECONDS
        # In a subshell, so that no stage changes the PATH of the next.
        ("stage_$stage")
        end_stage ""
    done
}

end_stage() {
    local seconds=$((SECONDS - stage_start))
    echo "== $running_stage took $seconds s$1"
    stage_table+=$(printf '%-12s %5d s%s' "$running_stage" "$seconds" "$1")$'\n'
    running_stage=''
}

print_stage_table() {
    [[ -z $running_stage ]] || end_stage " and FAILED"
    printf '\n%s%-12s %5d s\n' "$stage_table" total "$SECONDS"
}
