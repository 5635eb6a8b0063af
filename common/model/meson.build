generator_dep = declare_dependency(
  sources: files(
    'generator/allowlist.c',
    'generator/base.c',
    'generator/emit_formats.c',
    'generator/emit_header.c',
    'generator/emit_tables.c',
    'generator/read.c',
    'generator/registry.c',
    'generator/resolve.c',
    'generator/rules.c',
    'generator/xml.c',
  ),
  include_directories: root_include,
  dependencies: [glib, dependency('expat')],
)
generate_model = executable(
  'generate-model',
  'generator/main.c',
  dependencies: generator_dep,
  override_options: 'b_sanitize=none', # it frees nothing
)

epoxy = dependency('epoxy', include_type: 'system')
vulkan = dependency('vulkan', include_type: 'system')
vulkan_headers = vulkan.partial_dependency(compile_args: true, includes: true)

# For each API: the header that projects compile against, what the model's header includes, the registry, our own files.
model_inputs = {
  'gl': [
    files(epoxy.get_variable('includedir') / 'epoxy/gl_generated.h'),
    '-',
    files(get_option('gl_registry')),
    files('gl/pseudo.xml', 'gl/types.rules', 'gl/effects.rules', 'gl/capture.rules', 'gl/extensions.rules'),
    files('gl/analysis.rules', 'gl/harness.rules'),
  ],
  'vulkan': [
    files(vulkan.get_variable('includedir') / 'vulkan/vulkan_core.h'),
    'vulkan/vulkan_core.h',
    files(get_option('vulkan_registry')),
    files('vulkan/pseudo.xml', 'vulkan/types.rules', 'vulkan/capture.rules', 'vulkan/analysis.rules'),
    files('vulkan/harness.rules', 'vulkan/serializer.rules'),
  ],
}
more_outputs = {'vulkan': ['vulkan_formats.h']}
model_headers = []
model_tables = []
foreach api, inputs : model_inputs
  model = custom_target(
    api + '_model',
    output: [api + '_model.h', api + '_model.c', api + '_measures.h', api + '_measures.c', more_outputs.get(api, [])],
    command: [generate_model, api, '@OUTDIR@', inputs],
  )
  model_headers += [model[0], model[2]]
  model_tables += model[1]
  set_variable(api + '_measures', [model[2], model[3]])
  set_variable(api + '_model', model)
endforeach
vulkan_formats_header = vulkan_model[4]
model_headers += vulkan_formats_header
