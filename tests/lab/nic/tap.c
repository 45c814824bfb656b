// SPDX-License-Identifier: GPL-2.0-or-later
/* What passes between the two NICs, by a clock of the tap's own. In debugfs, under virtual_nic:
 *   tap.pcapng  as ProfiShark records full frames to disk
 *   live.pcap   as tcpdump records its live mode, with a high word that is no part of the time
 *   truth.txt   a line for each frame: port, the tap's time, the sender's, queue, UDP port */
#include "nic.h"

#include <linux/crc32.h>
#include <linux/debugfs.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <linux/vmalloc.h>

enum {
    FILE_BYTES = 8 << 20,
    ROOM_FOR_A_FRAME = 2048,
    TAP_PORTS = 4,
    FULL_FRAME_LINK = 274,
    PREAMBLE_BYTES = 8
};
enum { SECTION_BLOCK = 0x0a0d0d0a, INTERFACE_BLOCK = 1, PACKET_BLOCK = 6, PACKET_HEAD_BYTES = 28 };
enum { DISK, LIVE, TRUTH, FILES };

/* Its crystal is 6 ppm fast. */
static const s64 ns_per_gained_ns = 166667;

static const char* const names[FILES] = {"tap.pcapng", "live.pcap", "truth.txt"};
static struct debugfs_blob_wrapper files[FILES];
static struct dentry* folder;
static DEFINE_SPINLOCK(lock);

static void put(int file, const void* bytes, size_t length) {
    memcpy((u8*)files[file].data + files[file].size, bytes, length);
    files[file].size += length;
}

static void put_packet_head(int file, u32 block_bytes, int port, u64 time, u32 length) {
    const u32 head[] = {PACKET_BLOCK,        block_bytes, port,  upper_32_bits(time),
                        lower_32_bits(time), length,      length};
    put(file, head, sizeof head);
}

static void put_on_disk(int port, s64 tap_ns, const u8* bytes, u32 length) {
    static const u8 preamble[PREAMBLE_BYTES] = {0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0xd5};
    const u32 block_bytes = PACKET_HEAD_BYTES + ALIGN(PREAMBLE_BYTES + length, 4) + 4;
    put_packet_head(DISK, block_bytes, port, tap_ns, PREAMBLE_BYTES + length);
    put(DISK, preamble, sizeof preamble);
    put(DISK, bytes, length);
    files[DISK].size = ALIGN(files[DISK].size, 4);
    put(DISK, &block_bytes, sizeof block_bytes);
}

static void put_live(int port, s64 tap_ns, const u8* bytes, u32 length) {
    const struct timespec64 now = ktime_to_timespec64(ktime_get_real());
    const u32 record[] = {(u32)now.tv_sec, (u32)now.tv_nsec, PACKET_HEAD_BYTES + length,
                          PACKET_HEAD_BYTES + length};
    put(LIVE, record, sizeof record);
    put_packet_head(LIVE, PACKET_HEAD_BYTES + length, port, lower_32_bits(tap_ns), length);
    put(LIVE, bytes, length);
}

static int udp_port_in(const u8* bytes) {
    const struct iphdr* ip = (const struct iphdr*)(bytes + ETH_HLEN);
    const bool udp =
        ((const struct ethhdr*)bytes)->h_proto == htons(ETH_P_IP) && ip->protocol == IPPROTO_UDP;
    return udp ? ntohs(((const struct udphdr*)(ip + 1))->dest) : 0;
}

void tap_record(const struct nic* sender, const struct sk_buff* frame, s64 true_ns, s64 nic_ns) {
    static u8 bytes[ROOM_FOR_A_FRAME];
    const u32 padded = max_t(u32, frame->len, ETH_ZLEN);
    const s64 tap_ns = true_ns + true_ns / ns_per_gained_ns;
    spin_lock(&lock);
    /* The first to fill up ends them all. */
    if (padded + ETH_FCS_LEN <= sizeof bytes &&
        max(files[DISK].size, files[LIVE].size) < FILE_BYTES - 2 * ROOM_FOR_A_FRAME) {
        memset(bytes, 0, ETH_ZLEN);
        skb_copy_bits(frame, 0, bytes, (int)frame->len);
        const u32 fcs = ~crc32_le(~0U, bytes, padded);
        memcpy(bytes + padded, &fcs, sizeof fcs);
        put_on_disk(sender->tap_port, tap_ns, bytes, padded + ETH_FCS_LEN);
        put_live(sender->tap_port, tap_ns, bytes, padded + ETH_FCS_LEN);
        files[TRUTH].size += scnprintf(
            (char*)files[TRUTH].data + files[TRUTH].size, ROOM_FOR_A_FRAME, "%d %lld %lld %d %d\n",
            sender->tap_port, tap_ns, nic_ns, skb_get_queue_mapping(frame), udp_port_in(bytes));
    }
    spin_unlock(&lock);
}

static void put_file_headers(void) {
    static const u32 section[] = {SECTION_BLOCK, 28, 0x1a2b3c4d, 1, ~0U, ~0U, 28};
    /* Its one option is if_tsresol, of nanoseconds. */
    static const u32 interface[] = {
        INTERFACE_BLOCK, 32, FULL_FRAME_LINK, 65535, 0x00010009, 9, 0, 32};
    static const u32 pcap[] = {0xa1b23c4d, 0x00040002, 0, 0, 65535, 1};
    put(DISK, section, sizeof section);
    for (int port = 0; port < TAP_PORTS; port++) {
        put(DISK, interface, sizeof interface);
    }
    put(LIVE, pcap, sizeof pcap);
}

int tap_init(void) {
    folder = debugfs_create_dir("virtual_nic", NULL);
    for (int file = 0; file < FILES; file++) {
        files[file].data = vzalloc(FILE_BYTES);
        if (files[file].data == NULL) {
            return -ENOMEM;
        }
        debugfs_create_blob(names[file], 0444, folder, &files[file]);
    }
    put_file_headers();
    return 0;
}

void tap_exit(void) {
    debugfs_remove(folder);
    for (int file = 0; file < FILES; file++) {
        vfree(files[file].data);
    }
}
