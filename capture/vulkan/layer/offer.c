#include "capture/vulkan/layer/offer.h"

#include "capture/core/hidden.h"
#include "capture/core/session.h"
#include "capture/os/hook.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where a list of extensions comes from: a physical device, or else the loader's chain from before any instance. */
typedef struct ExtensionSource {
    VkPhysicalDevice physical;
    const VkEnumerateInstanceExtensionPropertiesChain *chain;
    const char *layer;
} ExtensionSource;

bool offer_is_limited(void)
{
    return hidden_by_default() && session_wants(&vulkan_api);
}

uint32_t offer_version(uint32_t version)
{
    for (uint32_t minor = VK_API_VERSION_MINOR(version); minor > 0; minor--) {
        char name[32];
        snprintf(name, sizeof name, "VK_VERSION_%u_%u", VK_API_VERSION_MAJOR(version), minor);
        if (model_offers(&vulkan_api, name))
            break;
        hidden_add(&vulkan_api, name);
        version -= VK_MAKE_API_VERSION(0, 0, 1, 0);
    }
    return version;
}

bool offer_allows(uint32_t count, const char *const *extensions)
{
    bool allowed = true;
    for (uint32_t i = 0; i < count; i++) {
        if (model_offers(&vulkan_api, extensions[i]))
            continue;
        hidden_tell_asked(&vulkan_api, extensions[i]);
        allowed = false;
    }
    return allowed;
}

static VkResult list_all(ExtensionSource source, uint32_t *count, VkExtensionProperties *list)
{
    if (source.chain)
        return source.chain->pfnNextLayer(source.chain->pNextLink, source.layer, count, list);
    const LayerInstance *instance = dispatch_instance(source.physical);
    return NEXT(instance, vkEnumerateDeviceExtensionProperties)(source.physical, source.layer, count, list);
}

/* The caller frees the list, whatever the result. */
static VkResult fetch_all(ExtensionSource source, uint32_t *count, VkExtensionProperties **list)
{
    VkResult result;
    do {
        result = list_all(source, count, NULL);
        if (result != VK_SUCCESS)
            return result;
        free(*list);
        *list = calloc((size_t)*count + 1, sizeof **list);
        result = *list ? list_all(source, count, *list) : VK_ERROR_OUT_OF_HOST_MEMORY;
    } while (result == VK_INCOMPLETE);
    return result;
}

/* A newer revision of an extension may have commands that the model lacks. */
static VkExtensionProperties at_known_revision(VkExtensionProperties extension)
{
    uint32_t known = model_extension(&vulkan_api, extension.extensionName)->revision;
    if (known && extension.specVersion > known)
        extension.specVersion = known;
    return extension;
}

static VkResult list_offered(ExtensionSource source, uint32_t *count, VkExtensionProperties *list)
{
    VkExtensionProperties *all = NULL;
    uint32_t total = 0, given = 0;
    VkResult result = fetch_all(source, &total, &all);
    for (uint32_t i = 0; result >= VK_SUCCESS && i < total; i++) {
        if (!model_offers(&vulkan_api, all[i].extensionName))
            hidden_add(&vulkan_api, all[i].extensionName);
        else if (!list)
            given++;
        else if (given < *count)
            list[given++] = at_known_revision(all[i]);
        else
            result = VK_INCOMPLETE;
    }
    if (result >= VK_SUCCESS)
        *count = given;
    free(all);
    return result;
}

/* The loader's vkCreateDevice checks the program's extensions against the list that the layers give, and refuses any
 * other before a layer hears of the call. For a hidden one to be named to the user, that check must see them all. Only
 * the stack tells it from the program's own question: after the hook's frames come the loader's alone, up to
 * vkCreateDevice. Where that cannot be seen, the loader refuses the extension itself, and it is not named. */
static bool is_asked_by_create_device(void)
{
    void *frames[8];
    Dl_info hook, frame;
    const void *caller = NULL;
    if (!dladdr(&vulkan_api, &hook))
        return false;
    /* Frame 0 is this function's, or that of a sanitizer's backtrace(). It looks one frame further each time, so that
     * the unwinder never steps through the program's own: Wine's make it crash. */
    for (int i = 1; i < (int)COUNT_OF(frames) && backtrace(frames, i + 1) > i && dladdr(frames[i], &frame); i++) {
        if (!caller && frame.dli_fbase == hook.dli_fbase)
            continue;
        if (caller && frame.dli_fbase != caller)
            return false;
        if (frame.dli_sname && strcmp(frame.dli_sname, "vkCreateDevice") == 0)
            return true;
        caller = frame.dli_fbase;
    }
    return false;
}

VkResult offer_device_extensions(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                 VkExtensionProperties *list)
{
    ExtensionSource source = {.physical = physical, .layer = layer};
    return is_asked_by_create_device() ? list_all(source, count, list) : list_offered(source, count, list);
}

void offer_note_hidden(VkPhysicalDevice physical)
{
    list_offered((ExtensionSource){.physical = physical}, &(uint32_t){0}, NULL);
}

HOOK_EXPORT VkResult frame2c_vulkan_instance_extensions(const VkEnumerateInstanceExtensionPropertiesChain *chain,
                                                        const char *layer, uint32_t *count, VkExtensionProperties *list)
{
    ExtensionSource source = {.chain = chain, .layer = layer};
    return offer_is_limited() ? list_offered(source, count, list) : list_all(source, count, list);
}

HOOK_EXPORT VkResult frame2c_vulkan_instance_version(const VkEnumerateInstanceVersionChain *chain, uint32_t *version)
{
    VkResult result = chain->pfnNextLayer(chain->pNextLink, version);
    if (result == VK_SUCCESS && offer_is_limited())
        *version = offer_version(*version);
    return result;
}
