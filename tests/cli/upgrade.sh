#!/bin/bash
# Earlier projects get the current harness, from frame2c's commands and from `upgrade`, and no edit is lost.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

# stored API NAME: a copy of the first release's project.
stored() {
    rm -rf "$2" new
    cp -r "$SOURCE/tests/fixtures/format-1/$1" "$2"
}

contents() {
    (cd "$1" && find . -type f -print0 | sort -z | xargs -0 sha256sum && find . | sort)
}

start_x
KIT_OUTPUT=. expect 0 frame2c capture --no-hud --frame 3 -- "$PROGRAMS/vulkan_tiles"
current=frames/vulkan_tiles-3

# An unedited project becomes what a capture writes today, and stands alone.
stored vulkan old
before=$(contents old)
expect 0 frame2c upgrade old -o new/
assert_equal "$(contents old)" "$before"
diff -r new/harness "$current/harness"
diff <(grep -v "spv'" new/meson.build) <(grep -v "spv'" "$current/meson.build")
diff -r -x harness -x meson.build old new
assert_replays new old/reference.png

# So it does after git on Windows and an editor, and with generated files from another system.
stored vulkan old
sed -i 's/^#ifdef COMMAND$/&\n#ifdef VK_KHR_later\nCOMMAND(vkLaterKHR)\n#endif/' old/harness/vulkan/registry.h
cp "$current/harness/stb_image_write.h" old/harness/ 2>/dev/null || true
grep -rIlZ . old | xargs -0 sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/'
expect 0 frame2c upgrade old -o new
diff -r new/harness "$current/harness"
assert_absent new/harness.old

# The user's files, and edits to the frame and to meson.build, are kept. Build folders are not.
stored gl old
mkdir -p old/notes/empty old/build/meson-private
echo 'int extra(void) { return 1; }' >old/notes/extra.c
echo '#!/bin/sh' >old/run.sh
chmod +x old/run.sh
touch old/harness/main.c~
ln -s src/frame.c old/inside
ln -s ../out old/outside
sed -i "s|^    'src/reset.c',|&\n    'notes/extra.c',|" old/meson.build
sed -i 's/^#include "objects.h"/&\nint extra(void);/' old/src/frame.c
sed -i '/^void frame(void)/{n; s/^{$/{ extra();/}' old/src/frame.c
before=$(contents old)
expect 0 frame2c verify old
assert_equal "$(contents old)" "$before"
expect 0 frame2c upgrade old -o new
assert_match '^frame2c: outside is a link' err
diff -r -x harness -x meson.build -x build -x outside old new
assert_absent new/build
assert_exists new/harness/main.c~
[[ -x new/run.sh && -L new/inside && new/outside -ef out ]] || fail "modes or links were lost"
assert_replays new old/reference.png

# What is refused leaves nothing behind.
mkdir taken
mkfifo old/pipe
before=$(ls -A . old)
expect 2 frame2c upgrade old -o taken
assert_match 'it exists' err
expect 2 frame2c upgrade old -o old/within
expect 2 frame2c upgrade old -o no/such/folder
expect 2 frame2c upgrade old
expect 2 frame2c upgrade taken -o other
expect 2 frame2c upgrade old -o other
assert_match 'cannot copy .*old/pipe' err
assert_equal "$(ls -A . old)" "$before"

# An edited harness is used as it is, and a failure then says what to do.
stored gl old
echo '#error my own edit' >>old/harness/main.c
expect 2 frame2c verify old
assert_match 'old and edited \(harness/main.c\).*frame2c upgrade' err
expect 1 frame2c upgrade old -o new
assert_match 'edits to harness/main.c' err
diff -r old/harness new/harness.old
assert_no_match 'my own edit' new/harness

for file in harness/events.h harness/vulkan/registry.h harness/vulkan/samples_spirv.h; do
    stored vulkan old
    echo '#include <stdio.h>' >>"old/$file"
    expect 1 frame2c upgrade old -o new
    assert_match "edits to $file are" err
done

# To this frame2c, a harness with another record is what its own will be to the next.
earlier() {
    rm -rf old new
    cp -r "$current" old
    sed -i 's/^version .*/version 0.0.9/' old/harness/origin.txt
    sed -i "s/warning_level=2/warning_level=1/" old/harness/origin.txt old/meson.build
}
earlier
expect 0 frame2c upgrade old -o new
diff -r "$current" new

earlier
sed -i 's/warning_level=1/warning_level=3/' old/meson.build
expect 1 frame2c upgrade old -o new
assert_match 'edits to meson.build' err
cmp old/meson.build new/meson.build.old

earlier
sed -i 's/^version .*/version 999.0/' old/harness/origin.txt
expect 2 frame2c upgrade old -o new
assert_match 'later frame2c' err

# The current harness is copied with its edits.
echo '/* mine */' >>"$current/harness/events.h"
expect 0 frame2c upgrade "$current" -o new
diff -r "$current" new

# A reduced project has the current harness.
stored gl old
expect 0 frame2c reduce old -o new --pixel 56,8 --budget 1
assert_exists new/harness/origin.txt
build_project new
screenshot new reduced.png
assert_equal "$(picture pixel reduced.png 56 8)" "255 0 0"
