harness_generated += {
  'gl/action_list.h': custom_target(output: 'action_list.h', command: [list_actions, 'gl'], capture: true),
  'gl/call_list.h': custom_target(output: 'call_list.h', command: list_gl_calls, capture: true),
}
