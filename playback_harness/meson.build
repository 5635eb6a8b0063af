# A project gets the files at the top, and those in its API's folder, under harness/.
harness_files = [
  'backend.h',
  'events.c',
  'files.c',
  'harness.h',
  'history.c',
  'images.c',
  'main.c',
  'options.c',
  'output.c',
  'profile.c',
  'project-folder.in',
  'shared.h',
  'stb.c',
  'variables.c',
  'window.c',

  'gl/backend_gl.h',
  'gl/calls.c',
  'gl/contexts.c',
  'gl/display.c',
  'gl/dump.c',
  'gl/pixels.c',
  'gl/replay.h',
  'gl/restore.c',
  'gl/restore.h',
  'gl/restore_context.c',
  'gl/results.c',
  'gl/results.h',
  'gl/state.c',
  'gl/targets.c',
  'gl/timers.c',

  'vulkan/addresses.c',
  'vulkan/backend_vulkan.h',
  'vulkan/commands.h',
  'vulkan/creation.c',
  'vulkan/descriptors.c',
  'vulkan/device.c',
  'vulkan/features.c',
  'vulkan/layouts.c',
  'vulkan/memory.c',
  'vulkan/passes.c',
  'vulkan/present.c',
  'vulkan/readback.c',
  'vulkan/records.c',
  'vulkan/replay.h',
  'vulkan/restore.c',
  'vulkan/samples.c',
  'vulkan/timers.c',
  'vulkan/watch.c',
  'vulkan/watch.h',
]

subdir('vulkan')
# Made in the build folder, and given to a project like the files above.
harness_generated = {'vulkan/registry.h': vulkan_registry_header, 'vulkan/samples_spirv.h': vulkan_shaders_header}

# frame2c links none of this. It is compiled here so that the compiler's warnings and the linter see it.
harness_sources = []
foreach file : harness_files
  if file.endswith('.c')
    harness_sources += file
  endif
endforeach
static_library(
  'harness',
  harness_sources,
  vulkan_registry_header,
  vulkan_shaders_header,
  include_directories: 'vulkan',
  c_args: ['-DHARNESS_X11'],
  dependencies: [stb, zstd, dependency('epoxy'), dependency('vulkan'), dependency('x11')],
)
