# The loader looks for it under each folder of XDG_DATA_DIRS, so it has this path in the build folder too.
configure_file(
  input: 'frame2c.json.in',
  output: 'frame2c.json',
  configuration: {'api_version': vulkan.version()},
  install_dir: hook_install_dir / 'share/vulkan/implicit_layer.d',
)
