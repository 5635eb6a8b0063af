serializer_sources += files(
  'address_arguments.c',
  'addresses.c',
  'build_inputs.c',
  'clears.c',
  'descriptor_buffers.c',
  'events.c',
  'gaps.c',
  'loss.c',
  'lowering.c',
  'memory.c',
  'omissions.c',
  'passes.c',
  'portable.c',
  'queries.c',
  'shaders.c',
  'spirv.c',
  'structures.c',
  'traces.c',
  'uploads.c',
  'waits.c',
)
# SPIRV-Tools is C++, and its pkg-config file does not say so.
serializer_dependencies += [dependency('SPIRV-Tools'), cc.find_library('stdc++')]
