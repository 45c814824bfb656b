/* A run that its standard input starts, with one byte, and stops, by ending. */
#ifndef TAKT_BASE_START_H
#define TAKT_BASE_START_H

#include "base/failure.h"

/* Starts an ordinary thread that reads the input for the rest of the process's life. */
bool start_watch_input(struct failure* failure);

/* Returns once the byte has come, or a stop has been requested (base/stop.h). */
void start_await(void);

#endif
