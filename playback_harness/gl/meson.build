harness_generated += {
  'gl/action_list.h': custom_target(output: 'action_list.h', command: [list_actions, 'gl'], capture: true),
  'gl/call_list.h': custom_target(output: 'call_list.h', command: list_gl_calls, capture: true),
}

# Most of the time that a file takes to compile goes on libepoxy's headers, so a project compiles these folders whole.
foreach folder : ['gl', 'inspect/gl']
  includes = []
  foreach file : gl_files
    if file.startswith(folder + '/') and file.endswith('.c')
      includes += '#include "@0@"'.format(file)
    endif
  endforeach
  harness_generated += {
    folder / 'all.c': configure_file(
      input: 'all.c.in',
      output: folder.underscorify() + '_all.c',
      configuration: {'includes': '\n'.join(includes)},
    ),
  }
endforeach
