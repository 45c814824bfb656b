#include "base/thread.h"

#include <signal.h>

/* The default stack of 8 MiB would alone fill the usual limit on locked memory. */
enum { STACK_BYTES = 128 * 1024 };

int thread_start_ordinary(pthread_t* thread, void* (*run)(void*), void* argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    /* Ordinary even when the whole probe was started under chrt. */
    pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
    pthread_attr_setschedpolicy(&attributes, SCHED_OTHER);
    /* Or glibc keeps the caller's priority, which SCHED_OTHER refuses. */
    pthread_attr_setschedparam(&attributes, &(struct sched_param){.sched_priority = 0});

    sigset_t every_signal;
    sigset_t before;
    sigfillset(&every_signal);
    pthread_sigmask(SIG_BLOCK, &every_signal, &before);
    const int error = pthread_create(thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}
