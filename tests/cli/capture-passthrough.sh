#!/bin/bash
# The program has the streams, arguments, environment, signals and exit status that it would have alone.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

assert_equal "$(printf 'a\0b' | frame2c capture -- sh -c 'od -An -c; echo oops >&2' 2>err | xargs)" 'a 0 b'
assert_match '^oops$' err
assert_equal "$(frame2c capture printf '[%s]' --frame '' 'a b' -- -h 2>err)" '[--frame][][a b][--][-h]'
expect 42 frame2c capture -- sh -c "exit 42"
printf 'exit 5\n' >no-shebang
chmod +x no-shebang
expect 5 frame2c capture -- ./no-shebang

same_inside() {
    assert_equal "$(frame2c capture -- "$@" 2>err)" "$("$@" 2>err)"
}
same_inside ls /proc/self/fd 7<no-shebang
same_inside ls /proc/self/fd <&-
same_inside grep -E '^Sig(Blk|Ign)' /proc/self/status
(
    trap '' HUP INT PIPE
    same_inside grep -E '^Sig(Blk|Ign)' /proc/self/status
)

export XDG_DATA_DIRS=/mine VK_INSTANCE_LAYERS=VK_LAYER_mine
expect 0 env LD_PRELOAD=libm.so.6 ASAN_OPTIONS=verify_asan_link_order=0 frame2c capture -- env
assert_match '^LD_PRELOAD=/[^:]*/libframe2c\.so:libm\.so\.6$' out
assert_match '^XDG_DATA_DIRS=/mine:/' out
assert_match '^VK_INSTANCE_LAYERS=VK_LAYER_mine$' out
unset XDG_DATA_DIRS VK_INSTANCE_LAYERS
expect 0 frame2c capture -- frame2c capture -- env
assert_match '^XDG_DATA_DIRS=/usr/local/share:/usr/share:/' out
assert_match '^LD_PRELOAD=/[^:]*$' out

start frame2c capture -- "$PROGRAMS/signalled" >run.out 2>run.err
capture=$!
wait_until grep -q ready run.out
for name in HUP INT QUIT USR1 USR2 WINCH TERM; do
    kill -s "$name" "$capture"
    wait_until grep -q "$name" run.out
done
await_capture 7
assert_equal "$(xargs <run.out)" "ready HUP INT QUIT USR1 USR2 WINCH TERM"

# What goes to the whole group, or to each process named frame2c, arrives once. Real-time signals queue, so a second
# would show by the time that a later SIGWINCH has been passed on.
signals_are() {
    [[ $(grep -c "$1" run.out) == "$2" ]]
}
has_no_signals() {
    grep -qE '^ShdPnd:\s0+$' "/proc/$1/status"
}
sync_with_frame2c() {
    wait_until has_no_signals "$capture"
    kill -WINCH "$capture"
    wait_until signals_are WINCH "$1"
    wait_until has_no_signals "$program"
}
start frame2c capture -- "$PROGRAMS/signalled" >run.out 2>run.err
capture=$!
wait_until grep -q ready run.out
wait_until grep -q "not armed" run.err
program=$(pgrep -P "$capture" -x signalled)
kill -s RTMIN -- "-$capture"
sync_with_frame2c 1
pgrep -g "$capture" -f frame2c | grep -vx "$program" | xargs kill -s "$(kill -l RTMIN)"
sync_with_frame2c 2
kill -STOP -- "-$capture"
kill -CONT "$capture"
kill -s RTMIN "$capture"
sync_with_frame2c 3
kill -TERM -- "-$capture"
await_capture 7
assert_equal "$(grep -c RTMIN run.out)" 3
! pgrep -g "$capture" || fail "a process of the group is left"

# Ctrl-C at a terminal reaches the whole job, so it must not be passed on as well.
typist() {
    wait_until grep -qs ready typescript
    printf '\003'
    wait_until grep -q INT typescript
    kill -TERM "$(<frame2c.pid)"
}
typist | script -qfc "echo \$\$ >frame2c.pid; exec frame2c capture -- '$PROGRAMS/signalled'" typescript >/dev/null
assert_equal "$(grep -c 'INT.$' typescript)" 1

# Death by a signal is passed on as that, and not as a status that only looks like it.
expect 0 perl -e 'system @ARGV; print $? & 127' frame2c capture -- sh -c 'kill -USR1 $$'
assert_equal "$(<out)" "$(kill -l USR1)"
assert_no_leftovers
