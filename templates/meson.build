embedded_inputs = ['harness/stb_image_write.h', stb_image_write]
foreach name : ['README.md.in', 'meson.build.in', 'gl/dependencies.in', 'vulkan/dependencies.in', 'vulkan/shaders.in']
  embedded_inputs += [name, files(name)]
endforeach
foreach name : harness_files
  embedded_inputs += ['harness' / name, files('../playback_harness' / name)]
endforeach
foreach name, file : harness_generated
  embedded_inputs += ['harness' / name, file]
endforeach

embedded_files = custom_target(
  'embedded',
  output: 'embedded.c',
  command: [embed, 'embedded_files', embedded_inputs],
  capture: true,
)
