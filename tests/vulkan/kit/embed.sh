#!/bin/bash
# embed.sh GLSLANG OUTPUT.c SHADER...: compiles the shaders into the table kit_shaders.
set -euo pipefail
glslang=$1 output=$2
shift 2

table=
echo '#include "tests/vulkan/kit/parts.h"' >"$output"
for shader; do
    name=${shader##*/}
    variable=spirv_${name//./_}
    version=vulkan1.0
    [[ $name != *.@(r*|mesh|task) && $name != ray_* ]] || version=vulkan1.2
    "$glslang" --quiet -V --target-env "$version" --variable-name "$variable" -o "$output.part" "$shader"
    grep -v '#pragma once' "$output.part" >>"$output"
    table+="{\"$name\", $variable, sizeof $variable}, "
done
rm "$output.part"
echo "const KitShader kit_shaders[] = {$table{0}};" >>"$output"
