# `meson test --benchmark --verbose` prints the figures; docs/performance.md says what they are.
benchmark_parts = {
  'crowd_gl': [gl_kit, ['idle', 'pause', 'memory', 'replay', 'growth']],
  'crowd_vulkan': [vulkan_kit, ['idle', 'pause', 'memory', 'growth']],
  'heavy_gl': [gl_kit, ['heavy']],
  'heavy_vulkan': [vulkan_kit, ['heavy']],
}

foreach name, row : benchmark_parts
  program = executable(name, name + '.c', 'meter.c', dependencies: row[0])
  foreach part : row[1]
    benchmark(name + '-' + part, find_program('bash'), args: [files('run.sh'), part, program],
              env: test_environment, depends: test_needs, timeout: 1200)
  endforeach
endforeach
