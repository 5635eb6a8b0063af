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

# A second Vulkan driver. It comes with Chromium, which does not register it with the loader.
use_swiftshader() {
    local manifests=(/usr/lib*/chromium*/*swiftshader*.json)
    [[ -f ${manifests[0]} ]] || skip "Chromium's SwiftShader is not installed"
    export VK_ADD_DRIVER_FILES=${manifests[0]}
    use_vulkan_driver swiftshader
}
