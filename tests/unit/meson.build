sample_project = declare_dependency(
  sources: 'sample_project.c',
  compile_args: '-DHARNESS_FOLDER="@0@"'.format(meson.project_source_root() / 'playback_harness'),
  dependencies: analysis_dep,
)

# NAME.c is a cmocka program, linked with what stands beside its name.
unit_tests = {
  'alignment': analysis_dep,
  'block_layout': analysis_dep,
  'escaping': common_dep,
  'generator': generator_dep,
  'harness': declare_dependency(
    sources: files(
      '../../playback_harness/core/files.c',
      '../../playback_harness/core/image.c',
      '../../playback_harness/inspect/changes.c',
      '../../playback_harness/os/base.c',
      '../../playback_harness/os/process.c',
      '../../playback_harness/os/table.c',
      '../../playback_harness/os/variables.c',
    ),
    include_directories: include_directories('../../playback_harness'),
    dependencies: [common_dep, stb],
  ),
  'map': common_dep,
  'numbers': common_dep,
  'portable': serializer_dep,
  'ranges': common_dep,
  'read_back': sample_project,
  'reader': sample_project,
  'records': common_dep,
  'reducing': analysis_dep,
  'requirements': sample_project,
  'spans': declare_dependency(
    sources: spool_writer_sources + files('../../capture/vulkan/base/intervals.c', '../../capture/vulkan/base/spans.c'),
    dependencies: common_dep,
  ),
  'spool_writer': declare_dependency(sources: spool_writer_sources, dependencies: common_dep),
  'storage_blocks': declare_dependency(sources: files('../../capture/gl/track/storage_blocks.c'), dependencies: common_dep),
  'thinning': analysis_dep,
  'tracking': sample_project,
}

foreach name, dependencies : unit_tests
  program = executable(name, name + '.c', include_directories: root_include, dependencies: [cmocka, dependencies])
  test('unit-' + name, program, suite: 'unit', env: test_environment, timeout: test_timeout)
endforeach
