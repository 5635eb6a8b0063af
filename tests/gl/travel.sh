# shellcheck shell=bash disable=SC2154

# replays_as_the_program_does DRIVER: the program draws on a pbuffer, since Zink's pictures reach a window late.
replays_as_the_program_does() (
    use_gallium_driver "$1"
    mkdir "$1"
    KIT_DRIVER=$1 KIT_OUTPUT=$PWD/$1 expect 0 "$program" "$variant"
    screenshot "$project" "$1.png" --loop 2
    assert_match "renderer: $1" "$WORK/out"
    assert_same_picture "$1/frame-$frame.png" "$1.png"
)

# softpipe_lacks NAME
softpipe_lacks() {
    GALLIUM_DRIVER=softpipe expect 2 "$project/build/replay" --headless --screenshot none.png
    assert_match "needs $1, which softpipe" "$WORK/err"
    assert_absent none.png
}

# Softpipe has an extension that llvmpipe lacks, and that the program does not use.
travels_back() {
    GALLIUM_DRIVER=softpipe expect 0 frame2c capture -o back --no-hud --frame "$frame" -- "$program" "$variant"
    diff <(grep 'require(' "$project/src/setup.c") <(grep 'require(' back/*/src/setup.c) >&2 ||
        fail "a project from softpipe requires more than the program does"
}

case $variant in
*newer)
    GALLIUM_DRIVER=softpipe expect 2 "$project/build/replay" --headless
    assert_match 'shaders/.*softpipe cannot compile' "$WORK/err"
    # A driver may give no higher version than was asked for, and yet compile the shader.
    MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=450 screenshot "$project" exact.png
    assert_same_picture "native/frame-$frame.png" exact.png
    ;;
*extension) softpipe_lacks GL_ARB_shader_ballot ;;
*)
    replays_as_the_program_does softpipe
    replays_as_the_program_does zink
    travels_back
    ;;
esac
