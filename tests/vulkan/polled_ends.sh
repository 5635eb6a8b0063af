# shellcheck shell=bash disable=SC2154
waited=$(grep -h -A1 vkDeviceWaitIdle "$project"/src/*.c | grep -oE '(vk(Destroy|Reset)|free_)\w+' | xargs)
wanted='vkDestroyPipeline vkDestroyFramebuffer vkDestroyImageView vkDestroyImageView vkDestroySampler'
wanted+=' free_descriptor_set vkResetQueryPool vkResetEvent'
[[ $waited == "$wanted" ]] || fail "the replay waits before these: $waited"
TOLERATED='' strictly validated waiting env -u DISPLAY "$project/build/replay" --headless --check
assert_no_new_complaints waiting
