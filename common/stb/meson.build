# stb is headers only. Some distributions add a library or a pkg-config file; frame2c needs neither.
stb_dir = get_option('stb_dir')
if stb_dir == ''
  candidates = ['/usr/local/include/stb', '/usr/local/include', '/usr/include/stb', '/usr/include']
  foreach candidate : candidates
    if stb_dir == '' and import('fs').exists(candidate / 'stb_image_write.h')
      stb_dir = candidate
    endif
  endforeach
endif
foreach header : ['stb_easy_font.h', 'stb_image.h', 'stb_image_write.h']
  if not import('fs').exists(stb_dir / header)
    error(header, 'was not found: install stb (libstb-dev on Debian), or name its folder with -Dstb_dir')
  endif
endforeach

# Each project gets a copy of this one.
stb_image_write = files(stb_dir / 'stb_image_write.h')
stb_include = include_directories(stb_dir, is_system: true)

# It is other people's code, so it is built as a distribution would build it, whatever this build's options are.
stb = declare_dependency(
  include_directories: stb_include,
  link_with: static_library(
    'stb',
    'stb.c',
    include_directories: stb_include,
    dependencies: libm,
    override_options: ['warning_level=0', 'werror=false', 'optimization=2', 'b_sanitize=none'],
  ),
)
