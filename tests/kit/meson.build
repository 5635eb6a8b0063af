list = find_program('list.sh')
roundtrip = find_program('roundtrip.sh')
picture = executable('picture', 'picture.c', dependencies: [stb, libm])
browser = executable('browser', 'browser.c', 'browser_chromium.c', 'browser_firefox.c', 'browser_protocol.c',
                     include_directories: root_include, dependencies: [gio, cjson])
edits = executable('edits', 'edits.c', dependencies: analysis_dep)

# The stored projects leave this header out, and tests put it back.
stb_copy = import('fs').copyfile(stb_image_write)

kit_dependencies = [dependency('x11'), dependency('threads'), stb, libm]
kit = declare_dependency(
  link_with: static_library('kit', 'kit.c', include_directories: root_include, dependencies: kit_dependencies),
  include_directories: root_include,
  dependencies: kit_dependencies,
)

# libGL and libEGL are linked only into the programs that name their symbols.
gl_kit_dependencies = [kit, dependency('epoxy'), dependency('gl'), dependency('egl')]
gl_kit_sources = [
  'gl_objects.c', 'gl_scramble.c', 'gl_scramble_objects.c', 'gl_scramble_parameters.c', 'gl_state.c',
  'gl_state_query.c', 'gl_state_replay.c', 'gl_tiles.c', 'gl_window.c',
]
gl_kit = declare_dependency(
  link_with: static_library('gl_kit', gl_kit_sources, dependencies: gl_kit_dependencies),
  dependencies: gl_kit_dependencies,
)
