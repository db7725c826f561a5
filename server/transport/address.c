#include "transport/address.h"

#include <assert.h>
#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum { BIND_TRIES = 50, BIND_PAUSE_MILLISECONDS = 20 };

static bool resolve(Address *address, const char *port, Error *error) {
  struct addrinfo *all;
  int status =
      getaddrinfo(address->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &all);
  if (status)
    return error_set(error, ERROR_NOT_FOUND, "Can't listen on \"%s\": %s.", address->host,
                     gai_strerror(status));
  assert(all); /* getaddrinfo succeeds only with at least one address */
  const struct addrinfo *best = all;
  for (const struct addrinfo *each = all; each; each = each->ai_next)
    if (best->ai_family != AF_INET && each->ai_family == AF_INET) best = each;
  memcpy(&address->socket, best->ai_addr, best->ai_addrlen);
  address->socket_size = best->ai_addrlen;
  char number[sizeof address->host] = "";
  getnameinfo(best->ai_addr, best->ai_addrlen, number, sizeof number, NULL, 0, NI_NUMERICHOST);
  freeaddrinfo(all);
  address->is_loopback = strncmp(number, "127.", 4) == 0 || strcmp(number, "::1") == 0;
  return true;
}

bool address_parse(const char *text, Address *address, Error *error) {
  *address = (Address){.host = "127.0.0.1"};
  const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : text;
  size_t length = colon ? (size_t)(colon - text) : 0;
  char *end;
  long number = strtol(port, &end, 10);
  if (*port < '0' || *port > '9' || *end || number > 65535 || length >= sizeof address->host)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "--listen takes [HOST:]PORT, with a port from 0 to 65535, not \"%.100s\".",
                     text);
  address->port = (int)number;
  if (length > 2 && *text == '[' && colon[-1] == ']') {
    text++;
    length -= 2;
  }
  if (length) {
    memcpy(address->host, text, length);
    address->host[length] = '\0';
  }
  return resolve(address, port, error);
}

/* Returns 0, or the errno of what failed. */
static int try_to_listen(const Address *address, int *fd, int *port) {
  union {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
  } bound = {.six = {0}};
  *fd = socket(address->socket.ss_family, SOCK_STREAM, 0);
  if (*fd < 0) return errno;
  setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
  if (bind(*fd, (const struct sockaddr *)&address->socket, address->socket_size) != 0 ||
      listen(*fd, SOMAXCONN) != 0 ||
      getsockname(*fd, &bound.any, &(socklen_t){sizeof bound}) != 0) {
    int failure = errno;
    close(*fd);
    return failure;
  }
  *port = ntohs(bound.any.sa_family == AF_INET6 ? bound.six.sin6_port : bound.four.sin_port);
  return 0;
}

static Address with_port(const Address *address, int port) {
  Address other = *address;
  uint16_t number = htons((uint16_t)port);
  size_t offset = other.socket.ss_family == AF_INET6 ? offsetof(struct sockaddr_in6, sin6_port)
                                                     : offsetof(struct sockaddr_in, sin_port);
  memcpy((char *)&other.socket + offset, &number, sizeof number);
  return other;
}

bool address_listen(const Address *address, int *fd, int *port, Error *error) {
  if (!address->port && address->preferred_port) {
    Address preferred = with_port(address, address->preferred_port);
    if (!try_to_listen(&preferred, fd, port)) return true;
  }
  int failure = try_to_listen(address, fd, port);
  for (int tries = 1; failure == EADDRINUSE && tries < BIND_TRIES; tries++) {
    uv_sleep(BIND_PAUSE_MILLISECONDS);
    failure = try_to_listen(address, fd, port);
  }
  return !failure ||
         error_set(error, ERROR_IO, "Can't listen on %s port %d: %s.%s", address->host,
                   address->port, strerror(failure),
                   failure == EADDRINUSE ? " Give another port, or 0 for a free one." : "");
}
