# shellcheck shell=bash
# Choosing drivers, by the variables of the loaders (the Vulkan loader's and libglvnd's) and of Mesa. Part of lib.sh.

# use_vulkan_driver WORD: the loader offers only the drivers that have WORD in the name of their manifest.
use_vulkan_driver() {
    export VK_LOADER_DRIVERS_SELECT="*$1*"
}

# use_gl_vendor WORD: EGL uses only the vendor libraries that have WORD in their manifest, or any if none has.
use_gl_vendor() {
    local manifests
    manifests=$(grep -lsF -- "$1" {/etc,/usr/share}/glvnd/egl_vendor.d/*.json | paste -sd : || true)
    unset __EGL_VENDOR_LIBRARY_FILENAMES
    [[ -z $manifests ]] || export __EGL_VENDOR_LIBRARY_FILENAMES=$manifests
}

# llvmpipe and lavapipe, whatever else the machine has and whatever the developer's own variables say.
use_software_drivers() {
    unset VK_ICD_FILENAMES VK_DRIVER_FILES VK_ADD_DRIVER_FILES VK_LOADER_DRIVERS_DISABLE MESA_LOADER_DRIVER_OVERRIDE
    export LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=llvmpipe __GLX_VENDOR_LIBRARY_NAME=mesa
    use_gl_vendor mesa
    use_vulkan_driver lvp
}

# use_gallium_driver softpipe|zink: another of Mesa's OpenGL drivers. Zink runs on lavapipe, and like a GPU's driver it
# defers work and recycles memory. Softpipe leaves new storage uncleared.
use_gallium_driver() {
    export GALLIUM_DRIVER=$1
    # Otherwise a pipeline that Zink compiles in the background takes over at any time, and rounds differently.
    [[ $1 != zink ]] || export MESA_LOADER_DRIVER_OVERRIDE=zink ZINK_DEBUG=nobgc
}

# A second Vulkan driver. It comes with Chromium, which does not register it with the loader.
use_swiftshader() {
    local manifests=(/usr/lib*/chromium*/*swiftshader*.json)
    [[ -f ${manifests[0]} ]] || skip "Chromium's SwiftShader is not installed"
    export VK_ADD_DRIVER_FILES=${manifests[0]}
    use_vulkan_driver swiftshader
}

# The layer of tests/vulkan/strict/, on lavapipe. The loader stacks layers in the order in which it finds them, so this
# one is the lowest.
use_strict_layer() {
    export VK_LAYER_PATH=/usr/share/vulkan/explicit_layer.d:$BUILD/tests/vulkan/strict
    export VK_LOADER_LAYERS_ENABLE=VK_LAYER_TEST_strict
}

# The driver that KIT_DRIVER names, or else the software ones.
use_default_drivers() {
    case ${KIT_DRIVER:-} in
    '') use_software_drivers ;;
    swiftshader) use_software_drivers && use_swiftshader ;;
    softpipe | zink) use_software_drivers && use_gallium_driver "$KIT_DRIVER" ;;
    *) use_gl_vendor "$KIT_DRIVER" && use_vulkan_driver "$KIT_DRIVER" ;;
    esac
}

# A GPU's driver cannot draw on the tests' own display servers, so with KIT_DRIVER a test that needs one is skipped.
needs_display() {
    [[ -z ${KIT_DRIVER:-} ]] || skip "it needs a display, and KIT_DRIVER is set"
}
