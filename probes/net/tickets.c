#include "net/tickets.h"

#include <string.h>

void tickets_init(struct tickets* tickets) {
    /* This touches its pages too, so that no cycle waits for one. */
    memset(tickets, 0, sizeof *tickets);
}

static void issue(struct tickets* tickets, uint32_t number, struct cycle cycle) {
    tickets->kept[number % TICKETS_KEPT] = (struct ticket){true, number, cycle};
    tickets->next = number + 1;
    tickets->unsure = 0;
    tickets->open = false;
}

void tickets_note_send(struct tickets* tickets, struct cycle cycle, int64_t called_ns,
                       int64_t returned_ns, bool refused) {
    if (!refused && tickets->unsure == 0) {
        issue(tickets, tickets->next, cycle);
        return;
    }
    tickets->open = true;
    tickets->lowest = tickets->next;
    tickets->choices = tickets->unsure + 1;
    tickets->cycle = cycle;
    tickets->called_ns = called_ns;
    tickets->returned_ns = returned_ns;
    if (refused) {
        tickets->unsure++;
    } else {
        tickets->next++;
    }
}

void tickets_note_queued(struct tickets* tickets, uint32_t number, int64_t time_ns) {
    if (tickets->open && number - tickets->lowest < tickets->choices &&
        time_ns >= tickets->called_ns && time_ns <= tickets->returned_ns) {
        issue(tickets, number, tickets->cycle);
    }
}

bool tickets_find(const struct tickets* tickets, uint32_t number, struct cycle* cycle) {
    const struct ticket* ticket = &tickets->kept[number % TICKETS_KEPT];
    *cycle = ticket->cycle;
    return ticket->issued && ticket->number == number;
}
