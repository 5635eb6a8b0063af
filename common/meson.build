subdir('model')

# What the hook may use: it needs libc alone.
common_core = static_library(
  'common_core',
  files('util/arena.c', 'util/map.c', 'util/ranges.c'),
  files('model/model.c', 'model/vulkan/bind_points.c', 'wire/record.c'),
  model_headers,
  model_tables,
  include_directories: root_include,
  dependencies: vulkan_headers,
  gnu_symbol_visibility: 'hidden',
)
common_core_dep = declare_dependency(
  link_with: common_core,
  sources: model_headers,
  include_directories: root_include,
  dependencies: vulkan_headers,
)

common = static_library(
  'common',
  files(
    'ir/decode.c',
    'ir/print.c',
    'ir/refine.c',
    'ir/refine_gl.c',
    'ir/refine_vulkan.c',
    'ir/value.c',
    'util/arena_alloc.c',
    'util/error.c',
    'util/files.c',
    'util/folder.c',
    'util/parallel.c',
    'util/shortage.c',
    'util/temporary.c',
    'util/text.c',
  ),
  dependencies: [common_core_dep, glib, libm],
)
common_dep = declare_dependency(link_with: common, dependencies: [common_core_dep, glib, libm])

embed = executable('embed', 'util/embed.c', dependencies: common_dep)
list_vulkan_registry = executable('list-vulkan-registry', 'model/vulkan/list_registry.c', dependencies: common_core_dep)
print_vulkan_coverage = executable(
  'print-vulkan-coverage',
  'model/vulkan/print_coverage.c',
  dependencies: [common_core_dep, glib],
)
run_target('vulkan-coverage', command: [print_vulkan_coverage, meson.project_source_root() / 'docs/coverage-vulkan.md'])
list_gl_calls = executable('list-gl-calls', 'model/gl/list_calls.c', dependencies: common_core_dep)
list_actions = executable('list-actions', 'model/list_actions.c', dependencies: common_core_dep)
