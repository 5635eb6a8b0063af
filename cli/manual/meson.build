manuals = [
  custom_target(
    output: 'frame2c.1',
    command: executable('man_page', 'man_page.c', dependencies: cli_dep),
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  ),
  custom_target(
    input: 'completion.bash',
    output: 'frame2c.bash',
    command: [executable('completion', 'completion.c', dependencies: cli_dep), '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  ),
]
