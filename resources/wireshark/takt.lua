-- Wireshark's view of takt-probe's frames, as probes/wire/frame.h defines them.
-- Times stay 64-bit integers: a Lua number would round them to some 240 ns.

local ETHERTYPE = 0x88B5
local MAGIC = 0x54414B54
local VERSION = 1
local HEADER_BYTES = 32
local TIMED_REPLY_BYTES = 48
local REPLY = 3
local KINDS = { "Periodic", "Request", "Reply" }

local takt = Proto("takt", "Taktlab probe")
local fields = {
    magic = ProtoField.string("takt.magic", "Magic"),
    version = ProtoField.uint8("takt.version", "Version"),
    kind = ProtoField.uint8("takt.kind", "Kind", base.DEC, KINDS),
    launch_time = ProtoField.bool("takt.launch_time", "Sent with a launch time", 8, nil, 0x01),
    tai_offset = ProtoField.int8("takt.tai_offset", "Sender's TAI offset (s)"),
    stream = ProtoField.uint64("takt.stream", "Stream", base.HEX),
    sequence = ProtoField.uint64("takt.sequence", "Sequence number"),
    intended = ProtoField.int64("takt.intended", "Intended time (ns, TAI)"),
    echo_received = ProtoField.int64("takt.echo_received", "Echo received (ns, TAI)"),
    echo_sent = ProtoField.int64("takt.echo_sent", "Echo sent (ns, TAI)"),
    turnaround = ProtoField.int64("takt.turnaround", "Echo's turnaround (ns)"),
}
takt.fields = fields

-- Told by content, because the probe uses any port, and the EtherType is anyone's to try.
local function is_ours(buffer)
    return buffer:len() >= HEADER_BYTES and buffer(0, 4):uint() == MAGIC
        and buffer(4, 1):uint() == VERSION
end

local function dissect(buffer, packet, root)
    if not is_ours(buffer) then
        return false
    end
    local kind = buffer(5, 1):uint()
    local stream, sequence = buffer(8, 8), buffer(16, 8)
    local tree = root:add(takt, buffer())
    tree:add(fields.magic, buffer(0, 4))
    tree:add(fields.version, buffer(4, 1))
    tree:add(fields.kind, buffer(5, 1))
    tree:add(fields.launch_time, buffer(6, 1))
    tree:add(fields.tai_offset, buffer(7, 1))
    tree:add(fields.stream, stream)
    tree:add(fields.sequence, sequence)
    tree:add(fields.intended, buffer(24, 8))
    if kind == REPLY and buffer:len() >= TIMED_REPLY_BYTES then
        local received, sent = buffer(32, 8), buffer(40, 8)
        tree:add(fields.echo_received, received)
        tree:add(fields.echo_sent, sent)
        tree:add(fields.turnaround, buffer(32, 16), sent:int64() - received:int64()):set_generated()
    end
    packet.cols.protocol = "TAKT"
    packet.cols.info = string.format("%s %s, stream %s", KINDS[kind] or "Frame",
        tostring(sequence:uint64()), stream:uint64():tohex():lower())
    return true
end

function takt.dissector(buffer, packet, root)
    return dissect(buffer, packet, root) and buffer:len() or 0
end

DissectorTable.get("ethertype"):add(ETHERTYPE, takt)
-- For Decode As, where another protocol has claimed the port.
DissectorTable.get("udp.port"):add_for_decode_as(takt)
takt:register_heuristic("udp", dissect)
