embedded_inputs = ['harness/stb_image_write.h', files(stb.get_variable('includedir') / 'stb_image_write.h')]
foreach name : ['README.md.in', 'meson.build.in', 'gl/dependencies.in']
  embedded_inputs += [name, files(name)]
endforeach
foreach name : harness_files
  embedded_inputs += ['harness' / name, files('../playback_harness' / name)]
endforeach

embedded_files = custom_target(
  'embedded',
  output: 'embedded.c',
  command: [executable('embed', 'embed.c', dependencies: common_dep), embedded_inputs],
  capture: true,
)
