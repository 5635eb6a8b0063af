# shellcheck shell=bash disable=SC2154
assert_match VK_KHR_external_semaphore_fd "$project/manifest.json"
assert_match vkReleaseSwapchainImagesKHR "$project/manifest.json"
