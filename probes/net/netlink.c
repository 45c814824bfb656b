#include "net/netlink.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Moves past an item of that length, if it is whole, and returns what follows its head. */
static bool take_item(struct netlink_bytes* items, size_t length, size_t head_bytes,
                      struct netlink_bytes* body) {
    if (length < head_bytes || length > items->length || NLMSG_ALIGN(length) > items->length) {
        return false;
    }
    *body = (struct netlink_bytes){items->data + head_bytes, length - head_bytes};
    items->data += NLMSG_ALIGN(length);
    items->length -= NLMSG_ALIGN(length);
    return true;
}

struct netlink_bytes netlink_take(struct netlink_bytes* attributes, int type) {
    struct nlattr head;
    struct netlink_bytes value;
    while (attributes->length >= sizeof head) {
        memcpy(&head, attributes->data, sizeof head);
        if (!take_item(attributes, head.nla_len, sizeof head, &value)) {
            break;
        }
        if ((head.nla_type & NLA_TYPE_MASK) == type) {
            return value;
        }
    }
    return (struct netlink_bytes){"", 0};
}

struct netlink_bytes netlink_find(struct netlink_bytes attributes, int type) {
    return netlink_take(&attributes, type);
}

static int read_answers(int fd, const struct nlmsghdr* request, int answer_type,
                        void (*examine)(struct netlink_bytes, void*), void* context) {
    /* A single answer is there once the request is sent, or will never come. */
    const bool dump = (request->nlmsg_flags & NLM_F_DUMP) != 0;
    char datagram[32768];
    struct netlink_bytes answers = {datagram, 0};
    do {
        struct nlmsghdr head;
        if (answers.length == 0) {
            const ssize_t length = recv(fd, datagram, sizeof datagram, dump ? 0 : MSG_DONTWAIT);
            if (length < 0) {
                return errno;
            }
            answers = (struct netlink_bytes){datagram, (size_t)length};
        }
        if (answers.length < sizeof head) {
            return EPROTO;
        }
        memcpy(&head, answers.data, sizeof head);
        struct netlink_bytes attributes;
        if (head.nlmsg_type != answer_type ||
            !take_item(&answers, head.nlmsg_len, request->nlmsg_len, &attributes)) {
            return head.nlmsg_type == NLMSG_DONE ? 0 : EPROTO;
        }
        examine(attributes, context);
    } while (dump);
    return 0;
}

int netlink_ask(const struct nlmsghdr* request, int answer_type,
                void (*examine)(struct netlink_bytes attributes, void* context), void* context) {
    const int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
    if (fd < 0) {
        return errno;
    }
    const int error = send(fd, request, request->nlmsg_len, 0) < 0
                          ? errno
                          : read_answers(fd, request, answer_type, examine, context);
    close(fd);
    return error;
}
