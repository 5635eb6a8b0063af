# shellcheck shell=bash disable=SC2154

# Another link may put the subroutine uniforms in another order.
if grep -q 'Step shape' "$project"/shaders/*; then
    sed -i -e 's/subroutine uniform Step shape/layout(location = 1) &/' \
        -e 's/subroutine uniform Step tint/layout(location = 0) &/' "$project"/shaders/*
    screenshot "$project" one-order.png --loop 2
    assert_same_picture "native/frame-$frame.png" one-order.png
    sed -i -e 's/1) subroutine uniform Step shape/0) subroutine uniform Step shape/' \
        -e 's/0) subroutine uniform Step tint/1) subroutine uniform Step tint/' "$project"/shaders/*
    screenshot "$project" other-order.png --loop 2
    assert_same_picture "native/frame-$frame.png" other-order.png
fi
