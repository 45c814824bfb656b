#include "observe/tap.h"

#include "base/nanos.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/if_arp.h>
#include <linux/if_packet.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>

enum { SLOTS = 8192, SLOT_BYTES = 2048, BLOCK_BYTES = 64 * 1024, TAG_BYTES = 4, MAC_BYTES = 12 };

/* TPACKET_ALIGN, which mixes signs. */
static const size_t address_at =
    (sizeof(struct tpacket2_hdr) + TPACKET_ALIGNMENT - 1) / TPACKET_ALIGNMENT * TPACKET_ALIGNMENT;

/* Loopback shows each frame as it leaves and again as it arrives. */
static const struct sock_filter only_outbound[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, (uint32_t)(SKF_AD_OFF + SKF_AD_PKTTYPE)),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PACKET_OUTGOING, 1, 0), BPF_STMT(BPF_RET | BPF_K, 0)};

static bool attach_filter(int fd, const char* text, bool loopback, struct failure* failure) {
    static struct sock_filter code[BPF_MAXINSNS];
    struct sock_fprog program = {.filter = code};
    if (loopback) {
        memcpy(code, only_outbound, sizeof only_outbound);
        program.len = sizeof only_outbound / sizeof code[0];
    }
    char* at = NULL;
    unsigned long left = strtoul(text != NULL ? text : "1,6 0 0 262144", &at, 10);
    for (; left > 0 && *at == ',' && program.len < BPF_MAXINSNS; left--) {
        struct sock_filter* step = &code[program.len++];
        step->code = (uint16_t)strtoul(at + 1, &at, 10);
        step->jt = (uint8_t)strtoul(at, &at, 10);
        step->jf = (uint8_t)strtoul(at, &at, 10);
        step->k = (uint32_t)strtoul(at, &at, 10);
    }
    return (left == 0 &&
            setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program) == 0) ||
           failure_set(failure, "the kernel does not take this filter. It may be too long.");
}

static bool map_ring(struct tap* tap) {
    const int version = TPACKET_V2;
    const int reserve = TAG_BYTES;
    const struct tpacket_req size = {.tp_block_size = BLOCK_BYTES,
                                     .tp_block_nr = SLOTS * SLOT_BYTES / BLOCK_BYTES,
                                     .tp_frame_size = SLOT_BYTES,
                                     .tp_frame_nr = SLOTS};
    if (setsockopt(tap->fd, SOL_PACKET, PACKET_VERSION, &version, sizeof version) != 0 ||
        setsockopt(tap->fd, SOL_PACKET, PACKET_RESERVE, &reserve, sizeof reserve) != 0 ||
        setsockopt(tap->fd, SOL_PACKET, PACKET_RX_RING, &size, sizeof size) != 0) {
        return false;
    }
    tap->ring =
        mmap(NULL, (size_t)SLOTS * SLOT_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, tap->fd, 0);
    return tap->ring != MAP_FAILED;
}

bool tap_open(struct tap* tap, const char* interface, const char* filter, struct failure* failure) {
    /* Without a protocol it hears nothing until it is bound, and so nothing unfiltered. */
    tap->fd = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);
    if (tap->fd < 0) {
        return failure_set(failure,
                           "cannot see the frames of %s: %s. It needs root, or CAP_NET_RAW.",
                           interface, strerror(errno));
    }
    struct ifreq kind = {0};
    snprintf(kind.ifr_name, sizeof kind.ifr_name, "%s", interface);
    struct ifreq index = kind;
    if (ioctl(tap->fd, SIOCGIFHWADDR, &kind) != 0 || ioctl(tap->fd, SIOCGIFINDEX, &index) != 0) {
        return failure_set(failure, "there is no interface '%s'. `ip link` lists them.", interface);
    }
    const bool loopback = kind.ifr_hwaddr.sa_family == ARPHRD_LOOPBACK;
    if (!loopback && kind.ifr_hwaddr.sa_family != ARPHRD_ETHER) {
        return failure_set(failure, "%s is not an Ethernet interface.", interface);
    }
    if (!attach_filter(tap->fd, filter, loopback, failure)) {
        return false;
    }
    const struct sockaddr_ll address = {.sll_family = AF_PACKET,
                                        .sll_protocol = htons(ETH_P_ALL),
                                        .sll_ifindex = index.ifr_ifindex};
    return (map_ring(tap) &&
            bind(tap->fd, (const struct sockaddr*)&address, sizeof address) == 0) ||
           failure_set(failure, "cannot set up a buffer of 16 MB for the frames of %s: %s.",
                       interface, strerror(errno));
}

static struct tpacket2_hdr* slot_at(const struct tap* tap, uint64_t number) {
    return (void*)(tap->ring + number % SLOTS * SLOT_BYTES);
}

static void restore_tag(const struct tpacket2_hdr* slot, uint8_t* bytes,
                        struct tapped_frame* frame) {
    const uint16_t tag[] = {
        htons(slot->tp_status & TP_STATUS_VLAN_TPID_VALID ? slot->tp_vlan_tpid : ETH_P_8021Q),
        htons(slot->tp_vlan_tci)};
    memmove(bytes - TAG_BYTES, bytes, MAC_BYTES);
    memcpy(bytes - TAG_BYTES + MAC_BYTES, tag, TAG_BYTES);
    frame->bytes -= TAG_BYTES;
    frame->length += TAG_BYTES;
    frame->wire_length += TAG_BYTES;
}

struct tapped_frame* tap_next(struct tap* tap) {
    struct tpacket2_hdr* slot = slot_at(tap, tap->count);
    if ((*(volatile uint32_t*)&slot->tp_status & TP_STATUS_USER) == 0) {
        return NULL;
    }
    atomic_thread_fence(memory_order_seq_cst);
    if (tap->count >= TAP_HISTORY) {
        *(volatile uint32_t*)&slot_at(tap, tap->count - TAP_HISTORY)->tp_status = TP_STATUS_KERNEL;
    }
    uint8_t* bytes = (uint8_t*)slot + slot->tp_mac;
    const struct sockaddr_ll* address = (void*)((uint8_t*)slot + address_at);
    struct tapped_frame* frame = &tap->history[tap->count++ % TAP_HISTORY];
    *frame = (struct tapped_frame){.time_ns = slot->tp_sec * NS_PER_S + slot->tp_nsec,
                                   .bytes = bytes,
                                   .length = slot->tp_snaplen,
                                   .wire_length = slot->tp_len,
                                   .outbound = address->sll_pkttype == PACKET_OUTGOING,
                                   .after_drop = (slot->tp_status & TP_STATUS_LOSING) != 0};
    if (slot->tp_status & TP_STATUS_VLAN_VALID) {
        restore_tag(slot, bytes, frame);
    }
    if (frame->after_drop) {
        tap_count_drops(tap);
    }
    return frame;
}

uint64_t tap_oldest(const struct tap* tap) {
    return tap->count > TAP_HISTORY ? tap->count - TAP_HISTORY : 0;
}

const struct tapped_frame* tap_frame(const struct tap* tap, uint64_t number) {
    return &tap->history[number % TAP_HISTORY];
}

void tap_count_drops(struct tap* tap) {
    struct tpacket_stats stats = {0};
    socklen_t size = sizeof stats;
    if (getsockopt(tap->fd, SOL_PACKET, PACKET_STATISTICS, &stats, &size) == 0) {
        tap->drops += stats.tp_drops;
    }
}
