# What the tests of cli/ run. Each C file here is a program, linked with the OpenGL kit.
test_programs = []
foreach name : run_command(list, meson.current_source_dir(), '.c', check: true).stdout().split()
  test_programs += executable(name, name + '.c', dependencies: gl_kit)
endforeach
