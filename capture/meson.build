hook_install_dir = get_option('libdir') / 'frame2c'

# Each API adds to these. A dependency may bring headers only: the hook links libc alone.
spool_writer_sources = files('os/glibc.c', 'os/spool_file.c', 'core/spool_writer.c')
hook_sources = spool_writer_sources + files('core/link.c', 'os/process_name.c', 'core/schedule.c', 'core/session.c', 'core/capturing.c')
hook_sources += files('core/hidden.c', 'core/hud.c', 'core/wayland_key.c')
hook_sources += files('os/elf_object.c', 'os/float_mode.c', 'os/quick_lock.c')
hook_dependencies = [common_core_dep]
foreach headers : [stb, dependency('wayland-client'), dependency('xkbcommon')]
  hook_dependencies += headers.partial_dependency(compile_args: true, includes: true)
endforeach
hook_c_args = ['-DHOOK_IS_SANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int())]

# So that the hook loads on an old glibc (os/old_glibc.S), which knows none of the newer formats either.
old_glibc_libraries = []
old_glibc_link_args = []
foreach name, soname : {'dl': 'libdl.so.2', 'pthread': 'libpthread.so.0'}
  stand_in = shared_module(
    'old_' + name,
    'os/old_glibc.S',
    c_args: '-DLIBRARY_' + name,
    link_args: ['-Wl,-soname,' + soname, '-Wl,--version-script=' + meson.current_source_dir() / 'os/old_glibc.map'],
    link_depends: 'os/old_glibc.map',
    override_options: 'b_sanitize=none',
  )
  old_glibc_libraries += stand_in
  old_glibc_link_args += stand_in.full_path()
endforeach
foreach argument : ['-Wl,-z,nopack-relative-relocs', '-Wl,-z,nomark-plt']
  old_glibc_link_args += cc.has_multi_link_arguments('-Wl,--fatal-warnings', argument) ? argument : []
endforeach

subdir('gl')
subdir('vulkan')
subdir('share/vulkan/implicit_layer.d')

hook = shared_library(
  'frame2c',
  hook_sources,
  c_args: hook_c_args,
  dependencies: hook_dependencies,
  gnu_symbol_visibility: 'hidden',
  link_args: old_glibc_link_args + [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    # The hook's own references stay its own, whatever else is preloaded.
    '-Wl,-Bsymbolic-functions',
    # The Vulkan loader closes a layer with its last instance, but the state is the process's.
    '-Wl,-z,nodelete',
  ],
  link_depends: ['exports.map', old_glibc_libraries],
  install: true,
  install_dir: hook_install_dir,
)

install_headers('frame2c.h')
import('pkgconfig').generate(
  name: 'frame2c',
  description: 'frame2c_begin() and frame2c_end(), which need no library',
  install_dir: get_option('libdir') / 'pkgconfig',
)
