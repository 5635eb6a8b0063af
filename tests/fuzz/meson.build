# scripts/fuzz builds with coverage and so gets programs; any other build only compiles the targets.
foreach name, dependencies : {'blob': zstd, 'spool': serializer_dep}
  fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
  build_target(
    'fuzz-' + name,
    name + '.c',
    target_type: fuzzing ? 'executable' : 'static_library',
    include_directories: [root_include, '../../playback_harness'],
    dependencies: dependencies,
    link_args: '-fsanitize=fuzzer',
  )
endforeach

executable('split', 'split.c', include_directories: root_include, dependencies: glib)
