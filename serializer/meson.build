serializer_sources = files(
  'assets.c',
  'blob_sizes.c',
  'capture.c',
  'glsl.c',
  'identity.c',
  'load.c',
  'manifest.c',
  'names.c',
  'object_table.c',
  'plan.c',
  'prune.c',
  'readme.c',
  'reference.c',
  'serializer.c',
  'sources.c',
)
serializer_dependencies = [project_files_dep, cjson, stb, xxhash, zstd]
subdir('gl')
subdir('vulkan')

serializer = static_library('serializer', serializer_sources, dependencies: serializer_dependencies)
serializer_dep = declare_dependency(link_with: serializer, dependencies: serializer_dependencies)
