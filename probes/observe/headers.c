#include "observe/headers.h"

#include <stdbool.h>
#include <string.h>

enum {
    TYPE_IPV4 = 0x0800,
    TYPE_IPV6 = 0x86DD,
    TYPE_ETHERCAT = 0x88A4,
    TYPE_POWERLINK = 0x88AB,
    TYPE_PROFINET = 0x8892,
    TYPE_SAMPLED_VALUES = 0x88BA,
    PROTOCOL_TCP = 6,
    PROTOCOL_UDP = 17,
    /* Of a payload that is not walked here, this much holds the header of any that is known. */
    USUAL_BYTES = 64,
    /* PTP's longest usual message, with its TLV. */
    ETHERNET_BYTES = 128
};

struct walk {
    const uint8_t* frame;
    size_t length;
    struct headers* headers;
};

/* Zero past the frame's end. */
static unsigned byte_at(const struct walk* walk, size_t at) {
    return at < walk->length ? walk->frame[at] : 0;
}

static unsigned big_at(const struct walk* walk, size_t at) {
    return byte_at(walk, at) << 8 | byte_at(walk, at + 1);
}

static unsigned little_at(const struct walk* walk, size_t at) {
    return byte_at(walk, at + 1) << 8 | byte_at(walk, at);
}

static void keep(const struct walk* walk, size_t at, size_t count) {
    if (at < walk->length) {
        count = count < walk->length - at ? count : walk->length - at;
        memcpy(walk->headers->bytes + at, walk->frame + at, count);
        walk->headers->length =
            at + count > walk->headers->length ? at + count : walk->headers->length;
    }
}

/* FNV-1a */
static void mix(const struct walk* walk, unsigned byte) {
    walk->headers->flow = (walk->headers->flow ^ byte) * UINT64_C(0x100000001B3);
}

/* Keeps bytes that tell streams apart. */
static void identify(const struct walk* walk, size_t at, size_t count) {
    keep(walk, at, count);
    for (size_t i = 0; i < count; i++) {
        mix(walk, byte_at(walk, at + i));
    }
}

static void walk_ethercat(const struct walk* walk, size_t at) {
    enum { HEAD_BYTES = 10, LONGEST_REGISTERS = 32 };
    keep(walk, at, 2);
    bool identified = false;
    for (at += 2; at + HEAD_BYTES <= walk->length;) {
        const size_t data_bytes = little_at(walk, at + 6) & 0x7FFU;
        const bool logical = byte_at(walk, at) >= 10 && byte_at(walk, at) <= 12;
        if (logical && !identified) {
            identify(walk, at, 1);
            identify(walk, at + 2, 4);
            identified = true;
        }
        /* Registers hold the slaves' states and the distributed clock. */
        keep(walk, at, HEAD_BYTES + (!logical && data_bytes <= LONGEST_REGISTERS ? data_bytes : 0));
        keep(walk, at + HEAD_BYTES + data_bytes, 2);
        if ((byte_at(walk, at + 7) & 0x80) == 0) {
            return;
        }
        at += HEAD_BYTES + data_bytes + 2;
    }
}

static void walk_rtps(const struct walk* walk, size_t at) {
    enum { HEAD_BYTES = 20, DATA = 0x15, DATA_FRAG = 0x16, SUBMESSAGE_BYTES = 24 };
    keep(walk, at, HEAD_BYTES);
    bool identified = false;
    for (at += HEAD_BYTES; at + 4 <= walk->length;) {
        const unsigned kind = byte_at(walk, at);
        const size_t declared = (byte_at(walk, at + 1) & 1 ? little_at : big_at)(walk, at + 2);
        const bool has_data = kind == DATA || kind == DATA_FRAG;
        /* Discovery names the topics. */
        const bool discovery = has_data && (byte_at(walk, at + 15) & 0xC0) == 0xC0;
        const size_t bytes = declared == 0 && has_data ? walk->length - at : 4 + declared;
        const size_t wanted = discovery ? bytes : SUBMESSAGE_BYTES + (kind == DATA_FRAG ? 12U : 0U);
        keep(walk, at, wanted < bytes ? wanted : bytes);
        if (has_data && !identified) {
            identify(walk, at + 12, 4);
            identified = true;
        }
        at += bytes;
    }
    walk->headers->length = walk->length;
}

static void walk_transport(const struct walk* walk, size_t at, unsigned protocol) {
    if (protocol == PROTOCOL_TCP) {
        identify(walk, at, 4);
        keep(walk, at + 12, 2);
        keep(walk, at + 18, 2);
        walk->headers->bare_length = walk->headers->length;
    } else if (protocol != PROTOCOL_UDP) {
        walk->headers->bare_length = at;
        keep(walk, at, 2);
        keep(walk, at + 4, 4);
    } else {
        identify(walk, at, 4);
        keep(walk, at + 4, 2);
        walk->headers->bare_length = at + 8;
        if (at + 12 <= walk->length && memcmp(walk->frame + at + 8, "RTPS", 4) == 0) {
            walk_rtps(walk, at + 8);
        } else {
            keep(walk, at + 8, USUAL_BYTES);
        }
    }
}

static void walk_ipv4(const struct walk* walk, size_t at) {
    const unsigned fragment = big_at(walk, at + 6) & 0x3FFFU;
    keep(walk, at, 4);
    /* Only fragments need the id, which changes with every frame. */
    keep(walk, at + 4, fragment != 0 ? 2 : 0);
    keep(walk, at + 6, 3);
    identify(walk, at + 9, 1);
    identify(walk, at + 12, 8);
    if ((fragment & 0x1FFFU) == 0) {
        walk_transport(walk, at + (size_t)(byte_at(walk, at) & 15U) * 4, byte_at(walk, at + 9));
    }
}

static void walk_ipv6(const struct walk* walk, size_t at) {
    const unsigned next = byte_at(walk, at + 6);
    keep(walk, at, 8);
    identify(walk, at + 8, 32);
    if (next == PROTOCOL_TCP || next == PROTOCOL_UDP) {
        walk_transport(walk, at + 40, next);
    } else {
        keep(walk, at + 40, USUAL_BYTES);
    }
}

/* These are given at their whole length, as the workbench reads on past their data. */
static bool walk_fieldbus(const struct walk* walk, size_t at, unsigned type) {
    enum { START_OF_CYCLE = 1, LAST_CYCLIC_ID = 0xFBFF };
    if (type == TYPE_ETHERCAT) {
        walk_ethercat(walk, at);
    } else if (type == TYPE_PROFINET && big_at(walk, at) <= LAST_CYCLIC_ID) {
        identify(walk, at, 2);
        keep(walk, walk->length - 4, 4);
    } else if (type == TYPE_POWERLINK) {
        identify(walk, at, 3);
        keep(walk, at, (byte_at(walk, at) & 0x7F) == START_OF_CYCLE ? 22 : 10);
    } else if (type == TYPE_SAMPLED_VALUES) {
        identify(walk, at, 2);
        keep(walk, at, ETHERNET_BYTES);
    } else {
        return false;
    }
    walk->headers->length = walk->length;
    return true;
}

void headers_extract(const uint8_t* frame, size_t length, int outbound, struct headers* headers) {
    const struct walk walk = {frame, length, headers};
    memset(headers->bytes, 0, length);
    headers->flow = UINT64_C(0xCBF29CE484222325);
    headers->length = headers->bare_length = 0;
    mix(&walk, outbound != 0);
    identify(&walk, 0, 12);
    size_t at = 12;
    for (; big_at(&walk, at) == 0x8100 || big_at(&walk, at) == 0x88A8; at += 4) {
        keep(&walk, at, 4);
        mix(&walk, byte_at(&walk, at + 2) & 15U);
        mix(&walk, byte_at(&walk, at + 3));
    }
    const unsigned type = big_at(&walk, at);
    identify(&walk, at, 2);
    at += 2;
    if (type == TYPE_IPV4) {
        walk_ipv4(&walk, at);
    } else if (type == TYPE_IPV6) {
        walk_ipv6(&walk, at);
    } else if (!walk_fieldbus(&walk, at, type)) {
        headers->bare_length = at;
        keep(&walk, at, ETHERNET_BYTES);
    }
    if (headers->bare_length == 0 || headers->bare_length > headers->length) {
        headers->bare_length = headers->length;
    }
}
