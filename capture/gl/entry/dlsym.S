/* Our dlsym. The real one looks at its caller's address, so it must be jumped to and not called. The stub asks lookup.h
 * what to do, and leaves the arguments and the stack as they were. */

#if defined(__x86_64__)

.macro ask_then_jump lookup
    push %rdi
    .cfi_adjust_cfa_offset 8
    push %rsi
    .cfi_adjust_cfa_offset 8
    sub $8, %rsp
    .cfi_adjust_cfa_offset 8
    call \lookup
    add $8, %rsp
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

.macro ask_then_jump lookup
    stp x29, x30, [sp, -32]!
    .cfi_def_cfa_offset 32
    .cfi_offset 29, -32
    .cfi_offset 30, -24
    mov x29, sp
    stp x0, x1, [sp, 16]
    bl \lookup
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

    .text
    .globl dlsym
    .type dlsym, %function
dlsym:
    .cfi_startproc
    ask_then_jump gl_lookup_dlsym
    .cfi_endproc
    .size dlsym, . - dlsym

    .section .note.GNU-stack, "", %progbits
