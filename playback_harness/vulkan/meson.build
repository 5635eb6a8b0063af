vulkan_registry_header = custom_target(output: 'registry.h', command: list_vulkan_registry, capture: true)
