project(
  'frame2c',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DFRAME2C_VERSION="@0@"'.format(meson.project_version()), language: 'c')
root_include = include_directories('.')

glib = dependency('glib-2.0', version: '>= 2.68', include_type: 'system')
gio = dependency('gio-2.0', include_type: 'system')
cjson = dependency('libcjson', include_type: 'system')
zstd = dependency('libzstd')
xxhash = dependency('libxxhash')
libm = cc.find_library('m')
glslang = find_program('glslangValidator')
compile_shaders = [find_program('common/util/compile_shaders.sh'), glslang]

subdir('common/stb')
subdir('common')
subdir('capture')
subdir('playback_harness')
subdir('templates')
subdir('common/project')
subdir('serializer')
subdir('analysis')
subdir('demo')
subdir('cli')
subdir('tests')

documentation = get_option('datadir') / 'doc' / 'frame2c'
install_data('README.md', 'CHANGELOG.md', 'LICENSE', install_dir: documentation)
install_subdir('docs', install_dir: documentation)
