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
  'gl/state.c',
  'gl/targets.c',
  'gl/timers.c',
]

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
  c_args: ['-DHARNESS_X11', '-DHARNESS_ITSELF='],
  dependencies: [stb, zstd, dependency('epoxy'), dependency('vulkan'), dependency('x11')],
)
