/* A whole program that executes MILLIONS million instructions and a handful more, half of them branches. */
    .globl _start
_start:
#if defined(__aarch64__)
    ldr x9, =MILLIONS * 500000
1:  sub x9, x9, #1
    cbnz x9, 1b
    mov x0, xzr
    mov x8, #93
    svc #0
#elif defined(__x86_64__)
    movq $(MILLIONS * 500000), %rcx
1:  dec %rcx
    jnz 1b
    xor %edi, %edi
    mov $60, %eax
    syscall
#endif
    .section .note.GNU-stack, "", %progbits
