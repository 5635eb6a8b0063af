#!/bin/bash
# frame2c doctor, and what capture says of programs that the hook cannot enter.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

expect 0 frame2c doctor "$PROGRAMS/scene"
for topic in hook OpenGL Vulkan layer compiler meson epoxy program; do
    assert_match "^ok +$topic " out
done
assert_match "^note +display .*frame2c trigger" out
start_x
expect 0 frame2c doctor
assert_match "^ok +display +X11" out

mkdir nothing
PKG_CONFIG_LIBDIR=nothing CC=no-such-compiler expect 0 frame2c doctor
assert_match "^note +compiler .*install gcc" out
assert_match "^note +epoxy .*install libepoxy-dev" out
VK_ICD_FILENAMES=nothing/none.json __EGL_VENDOR_LIBRARY_FILENAMES=nothing/none.json expect 1 frame2c doctor
assert_match "^note +Vulkan .*mesa-vulkan-drivers" out
assert_match "^problem +drivers" out
expect 1 frame2c doctor no-such-program
assert_match "^problem +program .*no such program" out

printf '#!/bin/sh\nexec flatpak run org.example.Game\n' >game
chmod +x game
expect 0 frame2c doctor ./game
assert_match "sandboxed by Flatpak; share the output folder" out

cannot_be_hooked() {
    expect 1 frame2c doctor "$1"
    assert_match "^problem +program .*$2" out
}

echo 'int main(void) { return 0; }' | cc -x c -static -o static -
cannot_be_hooked ./static "statically linked.*dynamically"
expect 125 frame2c capture --frame 1 -- ./static
assert_match "frame 1 was not captured: ./static is statically linked" err

# Behind a launcher too.
printf '#include <unistd.h>\nint main(void) { return sleep(3); }\n' | cc -x c -static-pie -o sleeper -
expect 125 frame2c capture --frame 1 -- sh -c "./sleeper; true"
assert_match "not captured: sleeper is statically linked" err

# Byte 4 of an ELF file is its class.
cp /bin/true narrow
printf '\1' | dd of=narrow bs=1 seek=4 conv=notrunc status=none
cannot_be_hooked ./narrow "32-bit.*64-bit build"
frame2c capture --frame 1 -- ./narrow 2>err && fail "a 32-bit program was said to be captured"
assert_match "is a 32-bit program" err

if [[ $UID == 0 ]] && ! findmnt -no OPTIONS -T . | grep -q nosuid; then
    cp /bin/true privileged
    chown 65534 privileged
    chmod u+s privileged
    cannot_be_hooked ./privileged "setuid.*plain copy"
    expect 125 frame2c capture --frame 1 -- ./privileged
    assert_match "not captured: ./privileged is setuid" err
fi

# It gives a reason for all that a capture finds hidden, and calls nothing hidden that is offered. SwiftShader has
# extensions that are newer than the headers.
use_swiftshader
expect 0 frame2c doctor
sed -nE 's/^hidden +\w+ +([^:]*): .+/\1/p' out | tr -d , | xargs -n 1 | sort >hidden
expect 0 frame2c capture -o listed --frame 1 -- "$PROGRAMS/vulkan_scene" headless
expect 0 frame2c capture -o listed --frame 1 -- "$PROGRAMS/scene"
jq -r '.hidden[]' listed/*/manifest.json | sort -u >listed.txt
assert_match '^VK_' listed.txt
assert_equal "$(comm -13 hidden listed.txt)" ''
assert_no_match '^(VK_KHR_swapchain|GL_ARB_compute_shader|robustBufferAccess)$' hidden
