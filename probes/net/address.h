/* Where frames go. Numeric addresses only: a static program cannot look names up. */
#ifndef TAKT_NET_ADDRESS_H
#define TAKT_NET_ADDRESS_H

#include "base/failure.h"

#include <netinet/in.h>
#include <netpacket/packet.h>
#include <sys/socket.h>

union address {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
    struct sockaddr_ll ethernet;
};

/* "192.0.2.1:7788" or "[2001:db8::1]:7788". */
bool address_parse_udp(const char* text, union address* address, struct failure* failure);

/* "02:00:00:00:00:01". */
bool address_parse_ethernet(const char* text, union address* address, struct failure* failure);

socklen_t address_length(const union address* address);

/* Whether the address leaves open which link is meant: Ethernet, multicast, 255.255.255.255 and
 * IPv6 link-local addresses do. */
bool address_needs_interface(const union address* address);

bool address_is_multicast(const union address* address);

/* 255.255.255.255, or the broadcast address of one of this device's subnets. Asks the kernel. */
bool address_is_broadcast(const union address* address);

/* 0.0.0.0 or [::]. */
bool address_is_wildcard(const union address* address);

/* An IP address of either family in IPv6's form, where IPv4 is ::ffff:a.b.c.d. */
struct in6_addr address_ip(const union address* address);
uint16_t address_port(const union address* address);

/* "192.0.2.1" or "2001:db8::1". */
bool address_parse_ip(const char* text, size_t length, struct in6_addr* ip);

struct address_text {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
};

/* Each as its parser above takes it. */
struct address_text address_format_ip(const struct in6_addr* ip);
struct address_text address_format_udp(const union address* address);

#endif
