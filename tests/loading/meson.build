subdir('private')

linked_frames = declare_dependency(
  sources: files('frames.c'),
  compile_args: '-DLINKED',
  dependencies: [kit, dependency('gl'), dependency('egl')],
)
opened_frames = declare_dependency(sources: files('find.c', 'frames.c'), dependencies: kit)

loading_libraries = [
  shared_library('renderer', dependencies: linked_frames),
  shared_library('caller', 'caller.c', link_with: next_library),
  shared_library('constructor', 'constructor.c', dependencies: linked_frames),
  shared_library('variables', 'variables.c'),
  shared_library('private_user', 'private_user.c', link_with: own_gl_library),
  hidden_library,
]
table = declare_dependency(link_with: shared_library('table', 'table.c', dependencies: dependency('gl')))

foreach name, dependency : {
  'linked': linked_frames,
  'opened': opened_frames,
  'plugin': kit,
  'callers': opened_frames,
  'probes': opened_frames,
  'neighbours': opened_frames,
  'constructed': kit,
  'profiled': [opened_frames, table],
}
  # A sanitizer wraps dlopen() itself, and refuses RTLD_DEEPBIND.
  if get_option('b_sanitize') != 'none' and name in ['plugin', 'callers', 'neighbours', 'constructed']
    continue
  endif
  source = files(name + '.c')
  program = executable(name, source, dependencies: dependency, build_rpath: '$ORIGIN')
  test('loading-' + name, roundtrip, args: [source, program], suite: 'loading',
       env: test_environment, depends: test_needs + loading_libraries, timeout: test_timeout)
endforeach
