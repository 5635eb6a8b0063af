harness_generated += {
  'gl/action_list.h': custom_target(output: 'action_list.h', command: [list_actions, 'gl'], capture: true),
}
