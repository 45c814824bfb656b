/* Hands the kernel's PLL an offset of 1 ms every other second, as systemd-timesyncd does after each
 * poll. It runs for ten minutes, under whatever name its file has. */
#include <stdio.h>
#include <sys/timex.h>
#include <unistd.h>

int main(void) {
    for (int poll = 0; poll < 300; poll++) {
        struct timex correction = {.modes = ADJ_STATUS | ADJ_NANO | ADJ_OFFSET | ADJ_TIMECONST,
                                   .status = STA_PLL | STA_FREQHOLD,
                                   .offset = poll % 2 == 0 ? 1000000 : -1000000,
                                   .constant = 1};
        if (adjtimex(&correction) < 0) {
            perror("adjtimex");
            return 1;
        }
        sleep(2);
    }
    return 0;
}
