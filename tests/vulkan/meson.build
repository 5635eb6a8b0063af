subdir('strict')

shaders = files(
  'shaders/address.frag',
  'shaders/block.frag',
  'shaders/calls.rgen',
  'shaders/casts.frag',
  'shaders/colour.frag',
  'shaders/colour.rcall',
  'shaders/cover.vert',
  'shaders/feedback.vert',
  'shaders/gather.comp',
  'shaders/heap.frag',
  'shaders/image.frag',
  'shaders/indexed.frag',
  'shaders/input.frag',
  'shaders/kinds.frag',
  'shaders/integers.frag',
  'shaders/layers.frag',
  'shaders/pass_floats.comp',
  'shaders/pass_on.comp',
  'shaders/pass_opaque.comp',
  'shaders/per_sample.frag',
  'shaders/planes.frag',
  'shaders/plain.rcall',
  'shaders/pointer.rcall',
  'shaders/points.vert',
  'shaders/quarters.frag',
  'shaders/red.frag',
  'shaders/resident.frag',
  'shaders/roots.comp',
  'shaders/samples.frag',
  'shaders/stir.comp',
  'shaders/store.comp',
  'shaders/table.frag',
  'shaders/views.frag',
  'shaders/volume.frag',
  'shaders/words.frag',
)

vulkan_kit_dependencies = [kit, dependency('vulkan'), xcb]
vulkan_kit = declare_dependency(
  link_with: static_library(
    'vulkan_kit',
    files('kit/commands.c', 'kit/device.c', 'kit/pipelines.c', 'kit/resources.c', 'kit/window.c'),
    custom_target(
      input: shaders,
      output: 'shaders.c',
      command: [find_program('kit/embed.sh'), glslang, '@OUTPUT@', '@INPUT@'],
    ),
    dependencies: vulkan_kit_dependencies,
  ),
  dependencies: vulkan_kit_dependencies,
)
