// The fork server of a compiled program, as a preloaded library. It runs before the program's own
// static initialisers, so each copy goes through all of them, through main and through the exit
// handlers, as a fresh one does. fork_server.rs describes the protocol.
#define _GNU_SOURCE

#include <sys/types.h>
#ifndef __GLIBC__
#error Only glibc gives a constructor the arguments.
#endif
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// A program may have its own `read`, `write` or `fork`, so the library's are not called by those
// names.
pid_t __fork(void);

enum { CHANNEL = 1, STREAMS = 3, LONGEST_REQUEST = 1 << 14 };

static void require(int holds) {
    if (!holds) syscall(SYS_exit_group, 0);
}

static void tell(int number) { require(syscall(SYS_write, CHANNEL, &number, sizeof number) == sizeof number); }

// Takes the variable that opens with `name` out of the environment.
static void unset(char **environment, const char *name) {
    for (; *environment; environment++) {
        const char *wanted = name, *own = *environment;
        while (*wanted && *wanted == *own) wanted++, own++;
        if (*wanted) continue;
        while ((environment[0] = environment[1])) environment++;
        return;
    }
}

__attribute__((constructor)) static void serve(int count, char **arguments, char **environment) {
    unset(environment, "LD_PRELOAD=");
    unset(environment, "LD_BIND_NOW=");
    static char request[LONGEST_REQUEST];
    tell(syscall(SYS_getpid));
    for (pid_t child = 0;;) {
        union {
            struct cmsghdr header;
            int numbers[CMSG_SPACE(STREAMS * sizeof(int)) / sizeof(int)];
        } control;
        struct iovec text = {request, sizeof request};
        struct msghdr message = {
            .msg_iov = &text, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
        require(syscall(SYS_recvmsg, CHANNEL, &message, 0) > 0);
        siginfo_t ending;
        if (child > 0) syscall(SYS_waitid, P_PID, child, &ending, WEXITED, 0L);
        const int *streams = control.numbers + CMSG_LEN(0) / sizeof(int);

        child = __fork();
        require(child >= 0);
        syscall(SYS_setpgid, child, 0);
        for (int stream = 0; stream < STREAMS; stream++) {
            if (child == 0) syscall(SYS_dup3, streams[stream], stream, 0);
            syscall(SYS_close, streams[stream]);
        }
        if (child == 0) {
            char *next = request;
            for (int nth = 1; nth < count; nth++) {
                while (*next++) {}
                arguments[nth] = next;
            }
            return;
        }
        tell(child);
        require(syscall(SYS_waitid, P_PID, child, &ending, WEXITED | WNOWAIT, 0L) == 0);
        tell(ending.si_code == CLD_EXITED ? ending.si_status << 8 : ending.si_status);
    }
}
