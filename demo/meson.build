demo_install_dir = get_option('libexecdir') / 'frame2c'

demo_scene = executable(
  'frame2c-demo',
  files('demo.c', 'main.c', 'mesh.c', 'programs.c', 'scene.c', 'window.c'),
  include_directories: root_include,
  dependencies: [dependency('epoxy'), dependency('x11'), libm],
  install: true,
  install_dir: demo_install_dir,
)
