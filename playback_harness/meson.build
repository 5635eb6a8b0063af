# A project gets these under harness/: the shared files, and those of its own API.
shared_files = [
  'harness.h',
  'main.c',
  'project-folder.in',
  'core/api.h',
  'core/assets.c',
  'core/device.c',
  'core/device.h',
  'core/files.c',
  'core/files.h',
  'core/image.c',
  'core/image.h',
  'core/manifest.c',
  'core/manifest.h',
  'core/omissions.c',
  'core/omissions.h',
  'core/options.c',
  'core/options.h',
  'core/output.c',
  'core/output.h',
  'core/stb.c',
  'inspect/actions.c',
  'inspect/actions.h',
  'inspect/api.h',
  'inspect/costs.c',
  'inspect/costs.h',
  'inspect/dump.c',
  'inspect/dump.h',
  'inspect/events.c',
  'inspect/events.h',
  'inspect/history.c',
  'inspect/history.h',
  'inspect/profile.c',
  'inspect/profile.h',
  'os/base.c',
  'os/base.h',
  'os/process.c',
  'os/process.h',
  'os/variables.c',
  'os/variables.h',
  'os/window.c',
  'os/window.h',
]
gl_files = [
  'gl/accumulation.c',
  'gl/accumulation.h',
  'gl/calls.c',
  'gl/contexts.c',
  'gl/contexts.h',
  'gl/display.c',
  'gl/display.h',
  'gl/drawables.c',
  'gl/drawables.h',
  'gl/driver.c',
  'gl/driver.h',
  'gl/fill.c',
  'gl/fill.h',
  'gl/pixels.c',
  'gl/pixels.h',
  'gl/planes.c',
  'gl/planes.h',
  'gl/redirect.c',
  'gl/redirect.h',
  'gl/replay.h',
  'gl/restore.c',
  'gl/restore.h',
  'gl/restore_context.c',
  'gl/results.c',
  'gl/results.h',
  'gl/window_images.c',
  'gl/window_images.h',
  'inspect/gl/dump.c',
  'inspect/gl/state.c',
  'inspect/gl/targets.c',
  'inspect/gl/targets.h',
  'inspect/gl/timers.c',
  'inspect/gl/watch.c',
]
vulkan_files = [
  'vulkan/addresses.c',
  'vulkan/commands.c',
  'vulkan/commands.h',
  'vulkan/creation.c',
  'vulkan/creation.h',
  'vulkan/descriptors.c',
  'vulkan/descriptors.h',
  'vulkan/devices.c',
  'vulkan/devices.h',
  'vulkan/layouts.c',
  'vulkan/layouts.h',
  'vulkan/negotiate.c',
  'vulkan/negotiate.h',
  'vulkan/omissions.c',
  'vulkan/omissions.h',
  'vulkan/open.c',
  'vulkan/pointers.h',
  'vulkan/present.c',
  'vulkan/records.c',
  'vulkan/records.h',
  'vulkan/replay.h',
  'vulkan/resources.c',
  'vulkan/resources.h',
  'vulkan/restore.c',
  'vulkan/samples.c',
  'vulkan/samples.h',
  'inspect/vulkan/passes.c',
  'inspect/vulkan/passes.h',
  'inspect/vulkan/readback.c',
  'inspect/vulkan/readback.h',
  'inspect/vulkan/recordings.c',
  'inspect/vulkan/recordings.h',
  'inspect/vulkan/storage.c',
  'inspect/vulkan/storage.h',
  'inspect/vulkan/surfaces.c',
  'inspect/vulkan/surfaces.h',
  'inspect/vulkan/targets.c',
  'inspect/vulkan/targets.h',
  'inspect/vulkan/timers.c',
  'inspect/vulkan/timers.h',
  'inspect/vulkan/watch.c',
  'inspect/vulkan/watcher.h',
]
harness_files = shared_files + gl_files + vulkan_files

# Each adds what it makes in the build folder, which a project gets like the files above.
harness_generated = {}
subdir('gl')
subdir('vulkan')

# frame2c links none of this. It is compiled here so that the compiler's warnings and the linter see it.
foreach api, listed : {'gl': shared_files + gl_files, 'vulkan': vulkan_files}
  sources = []
  foreach name, header : harness_generated
    if name.endswith('.h')
      sources += header
    endif
  endforeach
  foreach file : listed
    if file.endswith('.c')
      sources += file
    endif
  endforeach
  static_library(
    'harness_' + api,
    sources,
    include_directories: api,
    c_args: ['-DHARNESS_X11'],
    dependencies: [stb, zstd, dependency('epoxy'), dependency('vulkan'), dependency('x11')],
  )
endforeach
