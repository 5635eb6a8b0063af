/* The entry points of OpenGL commands, which C cannot express. Neither touches an argument or the stack.
 *
 *   stub     what the program calls: a jump through gl_routes (driver/routes.h)
 *   unknown  a function of unknown signature: notes that it was called, and jumps to it (track/unknown_commands.h) */
#include "capture/gl/entry/stubs.h"
#include "capture/gl/track/unknown_commands.h"

.macro function name
    .globl \name
    .hidden \name
    .type \name, %function
\name:
.endm

#if defined(__x86_64__)

.macro route index
    mov gl_routes(%rip), %r11
    jmp *8 * \index(%r11)
.endm

.macro unknown index
    movb $1, gl_unknown_commands_called + \index(%rip)
    jmp *gl_unknown_commands_targets + 8 * \index(%rip)
.endm

#elif defined(__aarch64__)

.macro route index
    adrp x16, gl_routes
    ldr x16, [x16, :lo12:gl_routes]
    mov x17, \index
    ldr x16, [x16, x17, lsl 3]
    br x16
.endm

.macro unknown index
    adrp x16, gl_unknown_commands_called + \index
    mov w17, 1
    strb w17, [x16, :lo12:gl_unknown_commands_called + \index]
    adrp x16, gl_unknown_commands_targets + 8 * \index
    ldr x16, [x16, :lo12:gl_unknown_commands_targets + 8 * \index]
    br x16
.endm

#else
#error "the OpenGL hook is written for x86-64 and AArch64"
#endif

.macro stub name, index
    .org gl_stubs + GL_STUB_SIZE * \index
    function \name
    route \index
    .size \name, . - \name
.endm

    .text
    .balign GL_STUB_SIZE
    function gl_stubs
#include "capture/gl/gl_stubs.h"

    .balign GL_STUB_SIZE
    function gl_unknown_stubs
    .set .Lnext, 0
    .rept GL_UNKNOWN_COMMAND_LIMIT
    unknown .Lnext
    .balign GL_STUB_SIZE
    .set .Lnext, .Lnext + 1
    .endr

    .section .note.GNU-stack, "", %progbits
