# `meson test --benchmark --verbose [PART...]` prints the figures; docs/performance.md says what they are.
benchmark_programs = []
foreach name : ['crowd', 'heavy', 'shapes']
  foreach api, api_kit : {'gl': gl_kit, 'vulkan': vulkan_kit}
    benchmark_programs += executable(name + '_' + api, name + '_' + api + '.c', 'meter.c',
                                     dependencies: [api_kit, dependency('threads')])
  endforeach
endforeach

foreach part : ['idle', 'pause', 'capture', 'memory', 'replay', 'report', 'growth', 'heavy']
  benchmark(part, find_program('bash'), args: [files('run.sh'), part], env: test_environment,
            depends: test_needs + benchmark_programs, timeout: 1200)
endforeach
