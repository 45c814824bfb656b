/* The loop of takt-probe echo: one blocking receive and one send for each request. */
#ifndef TAKT_ECHO_LOOP_H
#define TAKT_ECHO_LOOP_H

#include <stdint.h>

struct echo_totals {
    int64_t requests;
    int64_t replied;
    int64_t foreign;
    int last_refusal; /* the errno of a reply that could not be sent */
};

/* Until a stop is requested, or that many requests have come. If the socket reports each
 * datagram's destination, a reply is sent from there. */
struct echo_totals echo_loop_run(int fd, int64_t count);

#endif
