# In the order of --help. cli/NAME.c defines NAME_subcommand.
subcommands = [
  'capture',
  'trigger',
  'diff',
  'verify',
  'info',
  'report',
  'profile',
  'reduce',
  'upgrade',
  'doctor',
  'demo',
]

cli_sources = files('replaying.c', 'subcommands.c', 'util/installation.c', 'util/progress.c')
cli_dependencies = [common_dep, serializer_dep, analysis_dep]

xcb = dependency('xcb')
cli_sources += files(
  'doctor/checks.c',
  'doctor/probe.c',
  'doctor/withheld.c',
  'run/focus.c',
  'run/hook_folder.c',
  'run/hotkey.c',
  'run/key.c',
  'run/log.c',
  'run/outcomes.c',
  'run/processes.c',
  'run/program.c',
  'run/projects.c',
  'run/run.c',
  'run/run_folder.c',
  'run/signal_probe.c',
  'run/signals.c',
  'run/supervisor.c',
  'run/timeline.c',
  'run/watch.c',
)
cli_dependencies += [xcb, dependency('xcb-res'), dependency('xcb-xinput'), dependency('xkbcommon'), cjson]
cli_dependencies += dependency('egl').partial_dependency(compile_args: true)

subcommand_list = []
foreach name : subcommands
  cli_sources += files(name + '.c')
  subcommand_list += 'SUBCOMMAND(@0@)'.format(name)
endforeach

# Everything but main(), so that the man page and the completion can be made from the same tables.
cli_dep = declare_dependency(
  link_with: static_library(
    'cli',
    cli_sources,
    c_args: [
      '-DSUBCOMMANDS=' + ' '.join(subcommand_list),
      '-DPREFIX="@0@"'.format(get_option('prefix')),
      '-DBINDIR="@0@"'.format(get_option('bindir')),
      '-DHOOK_FOLDER="@0@"'.format(hook_install_dir),
      '-DDEMO_FOLDER="@0@"'.format(demo_install_dir),
    ],
    dependencies: cli_dependencies,
  ),
  dependencies: cli_dependencies,
)

frame2c = executable('frame2c', 'main.c', dependencies: cli_dep, install: true)

subdir('manual')
