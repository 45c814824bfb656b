/* Asking the kernel's routing socket about links and qdiscs. */
#ifndef TAKT_NET_NETLINK_H
#define TAKT_NET_NETLINK_H

#include <linux/rtnetlink.h>
#include <stddef.h>

/* Attributes that are still to be read, or the value of one. Empty if it is absent. */
struct netlink_bytes {
    const char* data;
    size_t length;
};

/* Moves past the next attribute of that type, and returns its value. */
struct netlink_bytes netlink_take(struct netlink_bytes* attributes, int type);
struct netlink_bytes netlink_find(struct netlink_bytes attributes, int type);

/* The request is a head and its fixed part, as each answer is before its attributes. Gives those of
 * each answer of that type to `examine`. Returns 0 or an errno. */
int netlink_ask(const struct nlmsghdr* request, int answer_type,
                void (*examine)(struct netlink_bytes attributes, void* context), void* context);

#endif
