/* The threads that work beside the real-time one. */
#ifndef TAKT_BASE_THREAD_H
#define TAKT_BASE_THREAD_H

#include <pthread.h>

/* SCHED_OTHER, on the caller's present CPUs, with every signal blocked. Returns 0 or an errno. */
int thread_start_ordinary(pthread_t* thread, void* (*run)(void*), void* argument);

#endif
