list = find_program('list.sh')
roundtrip = find_program('roundtrip.sh')
picture = executable('picture', 'picture.c', dependencies: stb)
browser = executable('browser', 'browser.c', dependencies: [gio, cjson])
edits = executable('edits', 'edits.c', dependencies: analysis_dep)

kit_dependencies = [dependency('x11'), dependency('threads'), stb, libm]
kit = declare_dependency(
  link_with: static_library('kit', 'kit.c', include_directories: root_include, dependencies: kit_dependencies),
  include_directories: root_include,
  dependencies: kit_dependencies,
)

gl_kit_dependencies = [kit, dependency('epoxy')]
gl_kit = declare_dependency(
  link_with: static_library('gl_kit', 'gl_objects.c', 'gl_window.c', dependencies: gl_kit_dependencies),
  dependencies: gl_kit_dependencies,
)
