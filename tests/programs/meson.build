# What the tests of cli/ run. Each C file here is a program, linked with the OpenGL kit.
test_programs = []
foreach name : run_command(list, meson.current_source_dir(), '.c', check: true).stdout().split()
  test_programs += executable(name, name + '.c', dependencies: [gl_kit, xcb])
endforeach
test_programs += executable('vulkan_scene', '../vulkan/scene.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_trail', 'vulkan/trail.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_unruly', 'vulkan/unruly.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_crowd', 'vulkan/crowd.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_tiles', 'vulkan/tiles.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_draw_data', 'vulkan/draw_data.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_invalid', 'vulkan/invalid.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_offered', 'vulkan/offered.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_careless', 'vulkan/careless.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_deferred', 'vulkan/deferred.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_doomed', 'vulkan/doomed.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_busy_queue', 'vulkan/busy_queue.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_omissions', 'vulkan/omissions.c', dependencies: vulkan_kit)
test_programs += executable('vulkan_overdraw', 'vulkan/overdraw.c', dependencies: vulkan_kit)
subdir('wayland')

# Libraries for LD_PRELOAD. They stand in for other people's, so they are built as those would be.
foreach name : run_command(list, meson.current_source_dir() / 'preloads', '.c', check: true).stdout().split()
  test_programs += shared_module(name, 'preloads' / name + '.c', name_prefix: '', override_options: 'b_sanitize=none')
endforeach
