#include "echo/loop.h"
#include "net/vlan.h"
#include "round_trip/replies.h"
#include "tests/fuzz/probe/stand_ins.h"
#include "tests/fuzz/probe/targets.h"
#include "trace/qdisc_drops.h"

/* This many requests have left the window. Only those near its two ends get a time, for speed. */
static const int64_t outside = 16;

static const struct stream stream = {.id = 1, .kind = TAKT_FRAME_REQUEST};

static void take_replies(bool group) {
    struct round_trip_config config = {.send = send_config_default(),
                                       .deadline_ns = 1,
                                       .busy_poll = true,
                                       .group = group,
                                       .expected = {.count = group ? 2 : 0}};
    /* So that a request's intended time is its sequence number. */
    config.send.schedule.period.whole_ns = 1;
    struct failure failure;
    assert(address_parse_udp("192.0.2.1:7788", &config.send.channel.destination, &failure));
    struct replies* replies = replies_create(&config, &stream, -1, &failure);
    assert(replies != NULL);
    replies_begin(replies, NULL, (struct tick){0});
    for (int64_t sequence = 0; sequence < 2 * outside; sequence++) {
        replies_expect(replies, sequence, sequence);
    }
    for (int64_t sequence = TALLY_WINDOW; sequence < TALLY_WINDOW + outside; sequence++) {
        replies_expect(replies, sequence, sequence);
    }
    for (int64_t taken = 0; taken == stand_ins_delivered(); taken++) {
        replies_poll(replies);
    }

    const struct reply_totals* totals = replies_end(replies);
    assert(totals->replies + totals->foreign == stand_ins_delivered());
    int64_t counted = totals->tally.unjudged;
    for (size_t i = 0; i < totals->tally.count; i++) {
        const struct responder* responder = &totals->tally.responders[i];
        counted += responder->round_trip.count + responder->duplicates;
    }
    assert(counted == totals->replies);
    replies_destroy(replies);
}

void fuzz_frames(const uint8_t* bytes, size_t length) {
    stand_ins_deliver(bytes, length);
    const struct echo_totals echoed = echo_loop_run(-1, OPTION_UNSET);
    assert(echoed.replied + echoed.foreign == stand_ins_delivered());

    stand_ins_deliver(bytes, length);
    take_replies(length % 2 == 0);

    /* As the copy of a frame on the error queue. */
    struct cycle cycle;
    payload_find(bytes, length, &stream, &cycle);
}

void fuzz_netlink(const uint8_t* bytes, size_t length) {
    stand_ins_deliver(bytes, length);
    assert(qdisc_drops(1) >= -1);

    stand_ins_deliver(bytes, length);
    const struct interface parent = {.name = "eth0", .index = 2};
    struct vlan vlan;
    struct failure failure;
    vlan_find(&parent, 5, 3, 6, &vlan, &failure);
}
