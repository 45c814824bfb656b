/* Sets CLOCK_TAI - CLOCK_REALTIME, as a time daemon would. busybox's adjtimex cannot. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/timex.h>
#include <unistd.h>

int main(int argc, char** argv) {
    if (argc != 2 || access("/etc/taktlab-guest", F_OK) != 0) {
        fputs("usage, inside the test guest only: set-tai-offset SECONDS\n", stderr);
        return EXIT_FAILURE;
    }
    struct timex change = {.modes = ADJ_TAI, .constant = strtol(argv[1], NULL, 10)};
    if (adjtimex(&change) < 0) {
        perror("set-tai-offset");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
