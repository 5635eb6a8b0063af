# docs/development.md says how to add a test.
cmocka = dependency('cmocka', required: get_option('tests'))
wayland_protocols = dependency('wayland-protocols', required: get_option('tests'))
if not cmocka.found() or not wayland_protocols.found()
  subdir_done()
endif

subdir('kit')
subdir('vulkan')

test_environment = {'FRAME2C_BUILD': meson.project_build_root()}
test_needs = [picture, browser, edits, stb_copy, strict_layer, get_variable('frame2c', []), get_variable('hook', [])]
cli_test_needs = [print_gl_coverage, demo_scene, manuals]
test_timeout = 600

# Each C file in the folder of that name is a round trip, linked with this.
roundtrip_suites = {'gl': gl_kit, 'vulkan': vulkan_kit}

subdir('unit')
subdir('programs')
subdir('loading')
subdir('fuzz')
subdir('benchmark')

foreach suite, dependency : roundtrip_suites
  foreach name : run_command(list, meson.current_source_dir() / suite, '.c', check: true).stdout().split()
    source = files(suite / name + '.c')
    program = executable(suite + '-' + name, source, dependencies: dependency)
    cli_test_needs += program
    test(suite + '-' + name, roundtrip, args: [source, program], suite: suite,
         env: test_environment, depends: test_needs, timeout: test_timeout)
  endforeach
endforeach

foreach name : run_command(list, meson.current_source_dir() / 'cli', '.sh', check: true).stdout().split()
  test('cli-' + name, find_program('bash'), args: files('cli' / name + '.sh'), suite: 'cli',
       env: test_environment, depends: test_needs + cli_test_needs + test_programs, timeout: test_timeout)
endforeach
