# shellcheck shell=bash
# Running programs and replays under the Khronos validation layer. Needs tests/kit/lib.sh.

# validated NAME COMMAND...: runs it, with its output in NAME.log and the ids of the complaints in NAME.ids, but for
# those that $TOLERATED lists. The strict layer's count too.
# $MORE_CHECKS names a further VkValidationFeatureEnableEXT.
validated() {
    local log=$1.log
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer \
        VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT${MORE_CHECKS:+:$MORE_CHECKS} \
        "${@:2}" >"$log" 2>"$1.err" </dev/null || fail "this fails under the validation layer: ${*:2}" "$log" "$1.err"
    [[ $(device_layers "$1") == *VK_LAYER_KHRONOS_validation* ]] || fail "the validation layer did not run" "$1.err"
    sed -nE 's/.*(Validation Error|Validation Warning|strict): \[ ([^ ]+) \].*/\2/p' "$log" "$1.err" | sort -u |
        comm -23 - <(xargs -n 1 <<<"${TOLERATED:-}" | sort) >"$1.ids"
}

# device_layers NAME: those of that run's devices, from the program down to the driver.
device_layers() {
    sed -n '/vkCreateDevice layer callstack/,/<Device>/s/.* \(VK_LAYER_[A-Za-z0-9_]*\)$/\1/p' "$1.err" | xargs
}

# new_complaints NAME: those of that run which the run called `program` did not have.
new_complaints() {
    comm -13 program.ids "$1.ids" | xargs
}

assert_no_new_complaints() {
    [[ -z $(new_complaints "$1") ]] || fail "a layer complains about the $1: $(new_complaints "$1")" "$1.log" <(grep '^strict:' "$1.err")
}
