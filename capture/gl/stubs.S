/* The entry points that C cannot express. None of them touches an argument or the stack that its target sees.
 *
 *   stub      an exported OpenGL function: a jump through gl_routes (dispatch.h)
 *   stranger  a function of unknown signature: notes that it was called, and jumps to it (lookup.h)
 *   dlsym     the real one looks at its caller's address, so it must be jumped to and not called */
#include "capture/gl/stubs.h"

.macro function name
    .globl \name
    .type \name, %function
\name:
.endm

#if defined(__x86_64__)

.macro route index
    mov gl_routes(%rip), %r11
    jmp *8 * \index(%r11)
.endm

.macro stranger index
    movb $1, gl_strangers_called + \index(%rip)
    jmp *gl_strangers_targets + 8 * \index(%rip)
.endm

.macro ask_then_jump judge
    push %rdi
    .cfi_adjust_cfa_offset 8
    push %rsi
    .cfi_adjust_cfa_offset 8
    mov 16(%rsp), %rdx
    push %rdx
    .cfi_adjust_cfa_offset 8
    call \judge
    pop %rsi
    .cfi_adjust_cfa_offset -8
    pop %rsi
    .cfi_adjust_cfa_offset -8
    pop %rdi
    .cfi_adjust_cfa_offset -8
    test %rdx, %rdx
    jz 1f
    jmp *%rdx
1:  ret
.endm

#elif defined(__aarch64__)

.macro route index
    adrp x16, gl_routes
    ldr x16, [x16, :lo12:gl_routes]
    mov x17, \index
    ldr x16, [x16, x17, lsl 3]
    br x16
.endm

.macro stranger index
    adrp x16, gl_strangers_called + \index
    mov w17, 1
    strb w17, [x16, :lo12:gl_strangers_called + \index]
    adrp x16, gl_strangers_targets + 8 * \index
    ldr x16, [x16, :lo12:gl_strangers_targets + 8 * \index]
    br x16
.endm

.macro ask_then_jump judge
    stp x29, x30, [sp, -32]!
    .cfi_def_cfa_offset 32
    .cfi_offset 29, -32
    .cfi_offset 30, -24
    mov x29, sp
    stp x0, x1, [sp, 16]
    mov x2, x30
    bl \judge
    mov x16, x1
    cbz x16, 1f
    ldp x0, x1, [sp, 16]
1:  ldp x29, x30, [sp], 32
    .cfi_def_cfa_offset 0
    .cfi_restore 29
    .cfi_restore 30
    cbz x16, 2f
    br x16
2:  ret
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
    .hidden gl_stubs
    function gl_stubs
#include "capture/gl/gl_stubs.h"

    .balign GL_STUB_SIZE
    .hidden gl_strangers
    function gl_strangers
    .set .Lnext, 0
    .rept GL_STRANGER_COUNT
    stranger .Lnext
    .balign GL_STUB_SIZE
    .set .Lnext, .Lnext + 1
    .endr

    function dlsym
    .cfi_startproc
    ask_then_jump gl_lookup_dlsym
    .cfi_endproc
    .size dlsym, . - dlsym

    .hidden gl_dlsym_in_front
    function gl_dlsym_in_front
    .cfi_startproc
    ask_then_jump gl_lookup_in_front
    .cfi_endproc
    .size gl_dlsym_in_front, . - gl_dlsym_in_front

    .section .note.GNU-stack, "", %progbits
