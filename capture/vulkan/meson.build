generate_vulkan_hooks = executable('generate-vulkan-hooks', 'generate_hooks.c', dependencies: common_core_dep)
hook_sources += custom_target(output: 'vulkan_hooks.c', command: generate_vulkan_hooks, capture: true)
hook_sources += vulkan_measures
hook_sources += custom_target(
  input: 'samples.comp',
  output: 'samples_spirv.h',
  command: [compile_shaders, '@OUTPUT@', '@INPUT@', 'read_integers', '@INPUT@', 'read_depth'],
)
hook_sources += files(
  'bound.c',
  'contents.c',
  'descriptors.c',
  'events.c',
  'formats.c',
  'frame.c',
  'hud.c',
  'layer.c',
  'layouts.c',
  'mapped.c',
  'measures.c',
  'memory.c',
  'objects.c',
  'packed.c',
  'passes.c',
  'payload.c',
  'pipelines.c',
  'queries.c',
  'reach.c',
  'readback.c',
  'recording.c',
  'resources.c',
  'samples.c',
  'submit.c',
  'surfaces.c',
  'swapchain.c',
  'sync.c',
  'transfer.c',
  'updates.c',
)
