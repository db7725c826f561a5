/* Where to listen. */
#pragma once

#include <netdb.h>

#include "base/error.h"

typedef struct {
  char host[256]; /* as given, without brackets */
  char number[NI_MAXHOST];
  int port;
  bool is_ipv6, is_loopback, is_every_interface;
  struct sockaddr_storage socket;
  socklen_t socket_size;
} Address;

/* Reads "[HOST:]PORT", where HOST is a name, an IPv4 address or an IPv6 one in brackets. */
bool address_parse(const char *text, Address *address, Error *error);

/* Whether the port can be had. One that is in use is waited for briefly, since some clients start
 * a server, end it, and start it again at once. */
bool address_wait_until_free(const Address *address, Error *error);
