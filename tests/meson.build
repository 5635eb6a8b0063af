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
cli_test_needs = [print_gl_coverage, print_vulkan_coverage, demo_scene, manuals]
test_timeout = 600

# Each C file in the folder of that name is a round trip, linked with this.
roundtrip_suites = {'gl': gl_kit, 'vulkan': vulkan_kit}

subdir('unit')
subdir('programs')
subdir('loading')
subdir('fuzz')
subdir('benchmark')

# These take half a minute or more each, and are also the suite `slow`.
slow_tests = [
  'cli-capture-flat',
  'cli-diff-random-edits',
  'cli-diff-render',
  'cli-install',
  'cli-reduce',
  'cli-report',
  'gl-many_draws',
]

foreach suite, dependency : roundtrip_suites
  foreach name : run_command(list, meson.current_source_dir() / suite, '.c', check: true).stdout().split()
    source = files(suite / name + '.c')
    program = executable(suite + '-' + name, source, dependencies: dependency)
    cli_test_needs += program
    suites = [suite] + ((suite + '-' + name) in slow_tests ? ['slow'] : [])
    test(suite + '-' + name, roundtrip, args: [source, program], suite: suites,
         env: test_environment, depends: test_needs, timeout: test_timeout)
  endforeach
endforeach

foreach name : run_command(list, meson.current_source_dir() / 'cli', '.sh', check: true).stdout().split()
  suites = ['cli'] + (('cli-' + name) in slow_tests ? ['slow'] : [])
  test('cli-' + name, find_program('bash'), args: files('cli' / name + '.sh'), suite: suites,
       env: test_environment, depends: test_needs + cli_test_needs + test_programs, timeout: test_timeout)
endforeach
