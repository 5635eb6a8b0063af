vulkan_registry_header = custom_target(output: 'registry.h', command: list_vulkan_registry, capture: true)
vulkan_shaders_header = custom_target(
  input: ['samples.vert', 'samples.frag', 'depth_copies.comp', 'samples.comp', 'nothing.comp'],
  output: 'samples_spirv.h',
  command: [
    [compile_shaders, '@OUTPUT@', '@INPUT0@', 'cover'],
    ['@INPUT1@', 'fill_colour', '@INPUT1@', 'fill_depth', '@INPUT1@', 'fill_stencil'],
    ['@INPUT2@', 'convert_depth', '@INPUT3@', 'read_integers', '@INPUT3@', 'read_depth', '@INPUT4@', 'nothing'],
  ],
)
harness_generated += {
  'vulkan/action_list.h': custom_target(output: 'action_list.h', command: [list_actions, 'vulkan'], capture: true),
  'vulkan/registry.h': vulkan_registry_header,
  'vulkan/samples_spirv.h': vulkan_shaders_header,
  'vulkan/vulkan_formats.h': vulkan_formats_header,
}
