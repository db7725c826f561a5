/* Parses the address given to --listen, and opens a TCP socket that listens there. */
#pragma once

#include <netdb.h>

#include "base/error.h"

typedef struct {
  char host[256]; /* as given, without brackets */
  int port;
  int preferred_port; /* where `port` is 0, one to try before any other; or 0 */
  bool is_loopback;
  struct sockaddr_storage socket;
  socklen_t socket_size;
} Address;

/* Reads "[HOST:]PORT", where HOST is a name, an IPv4 address or an IPv6 one in brackets. */
bool address_parse(const char *text, Address *address, Error *error);

/* Opens a listening socket, and says which port it got. One that is in use is waited for briefly,
 * since some clients start a server, end it, and start it again at once. */
bool address_listen(const Address *address, int *fd, int *port, Error *error);
