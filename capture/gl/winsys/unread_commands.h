/* Commands whose effect the snapshot cannot read back: the unsupported ones, and those of extensions that it does not
 * know. Every command's first call passes through its hook, so knowing which have been called costs nothing. */
#pragma once

/* Warns, in the open capture, of those that the program has called so far. Any thread may call it. */
void gl_unread_commands_report(void);
