# It is loaded into programs that have no sanitizer, and stays for the whole process, as its signal handler does.
strict_layer = shared_module(
  'strict',
  files(
    'base.c', 'commands.c', 'contents.c', 'layer.c', 'memory.c', 'passes.c', 'physical.c', 'poison.c', 'queues.c',
    'descriptors.c', 'generated.c',
    'rays.c', 'recording.c', 'resources.c', 'schedule.c', 'structures.c', 'tails.c', 'uncached.c', 'waits.c',
    '../../../common/util/arena.c', '../../../common/util/map.c',
  ),
  vulkan_formats_header,
  include_directories: root_include,
  dependencies: [vulkan_headers, dependency('threads')],
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,-z,nodelete',
  override_options: 'b_sanitize=none',
)
configure_file(input: 'strict.json', output: 'strict.json', configuration: {'library': 'libstrict.so'})
