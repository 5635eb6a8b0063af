#!/bin/bash
# compile_shaders.sh GLSLANG OUTPUT.h [SHADER NAME]...: gives each as the array spirv_NAME, compiled with NAME defined
# in capitals, so that one source can have several forms.
set -euo pipefail
glslang=$1 output=$2
shift 2

printf '#pragma once\n\n#include <stdint.h>\n' >"$output"
while [[ $# != 0 ]]; do
    "$glslang" --quiet -V -g0 "-D${2^^}" --variable-name "spirv_$2" -o "$output.part" "$1"
    printf '\n/* %s of frame2c, as SPIR-V. */\n' "${1##*/}" >>"$output"
    sed -n '/^const/,$ {s/^const/static const/; p}' "$output.part" >>"$output"
    shift 2
done
rm "$output.part"
