#include "net/address.h"

#include "base/quantity.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <net/ethernet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool parse_host(const char* text, size_t length, uint16_t port, union address* address) {
    const bool bracketed = length >= 2 && text[0] == '[' && text[length - 1] == ']';
    char host[INET6_ADDRSTRLEN] = "";
    if (length >= sizeof host) {
        return false;
    }
    if (bracketed) {
        memcpy(host, text + 1, length - 2);
        address->ipv6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(port)};
        /* A mapped address would send IPv4 from a socket whose options are all IPv6's. */
        return inet_pton(AF_INET6, host, &address->ipv6.sin6_addr) == 1 &&
               !IN6_IS_ADDR_V4MAPPED(&address->ipv6.sin6_addr);
    }
    memcpy(host, text, length);
    address->ipv4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
    return inet_pton(AF_INET, host, &address->ipv4.sin_addr) == 1;
}

bool address_parse_udp(const char* text, union address* address, struct failure* failure) {
    const char* colon = strrchr(text, ':');
    int64_t port = 0;
    if (colon == NULL || !quantity_parse_integer(colon + 1, &port) || port < 1 ||
        port > UINT16_MAX || !parse_host(text, (size_t)(colon - text), (uint16_t)port, address)) {
        return failure_set(failure,
                           "'%s' is not a numeric address and port, such as 192.0.2.1:7788 or "
                           "[2001:db8::1]:7788. Host names are not looked up.",
                           text);
    }
    return true;
}

bool address_parse_ethernet(const char* text, union address* address, struct failure* failure) {
    address->ethernet = (struct sockaddr_ll){.sll_family = AF_PACKET, .sll_halen = ETH_ALEN};
    for (size_t i = 0; i < ETH_ALEN; i++) {
        const char* octet = text + 3 * i;
        if (!isxdigit((unsigned char)octet[0]) || !isxdigit((unsigned char)octet[1]) ||
            octet[2] != (i + 1 < ETH_ALEN ? ':' : '\0')) {
            return failure_set(failure, "'%s' is not a MAC address, such as 02:00:00:00:00:01.",
                               text);
        }
        address->ethernet.sll_addr[i] = (unsigned char)strtoul(octet, NULL, 16);
    }
    return true;
}

socklen_t address_length(const union address* address) {
    switch (address->any.sa_family) {
    case AF_INET:
        return sizeof address->ipv4;
    case AF_INET6:
        return sizeof address->ipv6;
    default:
        return sizeof address->ethernet;
    }
}

bool address_needs_interface(const union address* address) {
    switch (address->any.sa_family) {
    case AF_INET:
        return address_is_multicast(address) || address->ipv4.sin_addr.s_addr == INADDR_BROADCAST;
    case AF_INET6:
        return address_is_multicast(address) || IN6_IS_ADDR_LINKLOCAL(&address->ipv6.sin6_addr);
    default:
        return true;
    }
}

bool address_is_multicast(const union address* address) {
    return address->any.sa_family == AF_INET6 ? IN6_IS_ADDR_MULTICAST(&address->ipv6.sin6_addr)
                                              : IN_MULTICAST(ntohl(address->ipv4.sin_addr.s_addr));
}

bool address_is_broadcast(const union address* address) {
    if (address->any.sa_family != AF_INET) {
        return false;
    }
    if (address->ipv4.sin_addr.s_addr == INADDR_BROADCAST) {
        return true;
    }
    /* Only a broadcast route is refused without SO_BROADCAST and granted with it. Sends nothing. */
    const int on = 1;
    const int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        return false;
    }
    const bool broadcast = connect(fd, &address->any, sizeof address->ipv4) != 0 &&
                           setsockopt(fd, SOL_SOCKET, SO_BROADCAST, &on, sizeof on) == 0 &&
                           connect(fd, &address->any, sizeof address->ipv4) == 0;
    close(fd);
    return broadcast;
}

bool address_is_wildcard(const union address* address) {
    return address->any.sa_family == AF_INET6 ? IN6_IS_ADDR_UNSPECIFIED(&address->ipv6.sin6_addr)
                                              : address->ipv4.sin_addr.s_addr == INADDR_ANY;
}

enum { AT_MAPPED_IPV4 = 12 };

struct in6_addr address_ip(const union address* address) {
    if (address->any.sa_family == AF_INET6) {
        return address->ipv6.sin6_addr;
    }
    struct in6_addr ip = {.s6_addr = {[AT_MAPPED_IPV4 - 2] = 0xff, 0xff}};
    memcpy(ip.s6_addr + AT_MAPPED_IPV4, &address->ipv4.sin_addr, sizeof address->ipv4.sin_addr);
    return ip;
}

uint16_t address_port(const union address* address) {
    return ntohs(address->any.sa_family == AF_INET6 ? address->ipv6.sin6_port
                                                    : address->ipv4.sin_port);
}

bool address_parse_ip(const char* text, size_t length, struct in6_addr* ip) {
    char host[INET6_ADDRSTRLEN] = "";
    if (length >= sizeof host) {
        return false;
    }
    memcpy(host, text, length);
    union address address = {.ipv4 = {.sin_family = AF_INET}};
    if (inet_pton(AF_INET, host, &address.ipv4.sin_addr) == 1) {
        *ip = address_ip(&address);
        return true;
    }
    return inet_pton(AF_INET6, host, ip) == 1;
}

struct address_text address_format_ip(const struct in6_addr* ip) {
    struct address_text result = {""};
    const bool ipv4 = IN6_IS_ADDR_V4MAPPED(ip);
    inet_ntop(ipv4 ? AF_INET : AF_INET6, ip->s6_addr + (ipv4 ? AT_MAPPED_IPV4 : 0), result.text,
              sizeof result.text);
    return result;
}

struct address_text address_format_udp(const union address* address) {
    const struct in6_addr ip = address_ip(address);
    const bool ipv4 = IN6_IS_ADDR_V4MAPPED(&ip);
    struct address_text result;
    snprintf(result.text, sizeof result.text, "%s%.45s%s:%u", ipv4 ? "" : "[",
             address_format_ip(&ip).text, ipv4 ? "" : "]", address_port(address));
    return result;
}
