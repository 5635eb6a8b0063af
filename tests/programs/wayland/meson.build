scanner = find_program('wayland-scanner')
protocol = wayland_protocols.get_variable('pkgdatadir') / 'stable/xdg-shell/xdg-shell.xml'
shell_sources = ['shell.c']
foreach output, part : {'xdg-shell.h': 'client-header', 'xdg-shell.c': 'private-code'}
  shell_sources += custom_target(input: protocol, output: output, command: [scanner, part, '@INPUT@', '@OUTPUT@'])
endforeach

wayland_egl = [kit, dependency('egl'), dependency('gl'), dependency('wayland-egl')]
foreach name, dependencies : {'egl': wayland_egl, 'vulkan': [vulkan_kit]}
  test_programs += executable(name, name + '.c', shell_sources,
                              dependencies: dependencies + dependency('wayland-client'))
endforeach
