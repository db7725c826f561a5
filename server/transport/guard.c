#include "transport/guard.h"

#include <arpa/inet.h>
#include <strings.h>

typedef struct {
  char name[256];   /* without brackets */
  const char *port; /* ":80", or "" */
} Authority;

static bool read_authority(const char *text, Authority *authority) {
  bool is_bracketed = *text == '[';
  text += is_bracketed;
  size_t length = strcspn(text, is_bracketed ? "]" : ":");
  if (length >= sizeof authority->name || (is_bracketed && !text[length])) return false;
  memcpy(authority->name, text, length);
  authority->name[length] = '\0';
  const char *port = authority->port = text + length + is_bracketed;
  return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
}

static bool names_loopback(const char *name) {
  struct in_addr address;
  return strcasecmp(name, "localhost") == 0 || strcmp(name, "::1") == 0 ||
         (inet_pton(AF_INET, name, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

/* DNS rebinding needs a name that the attacker controls, so any plain address is safe. */
static bool names_this_machine(const char *name) {
  struct in6_addr address;
  if (inet_pton(AF_INET, name, &address) == 1 || inet_pton(AF_INET6, name, &address) == 1)
    return true;
  char own[UV_MAXHOSTNAMESIZE];
  size_t length = sizeof own;
  return uv_os_gethostname(own, &length) == 0 && strncasecmp(name, own, length) == 0 &&
         (!name[length] || strcasecmp(name + length, ".local") == 0);
}

bool guard_allows_origin(const Guard *guard, const char *host, const char *origin) {
  Authority asked, page;
  if (!host || !read_authority(host, &asked)) return false;
  if (!names_loopback(asked.name) && strcasecmp(asked.name, guard->host) != 0 &&
      (guard->is_loopback || !names_this_machine(asked.name)))
    return false;
  if (!origin) return true;
  static const char scheme[] = "http://";
  return strncmp(origin, scheme, strlen(scheme)) == 0 &&
         read_authority(origin + strlen(scheme), &page) && strcmp(page.port, asked.port) == 0 &&
         (strcasecmp(page.name, asked.name) == 0 ||
          (names_loopback(page.name) && names_loopback(asked.name)));
}

bool guard_admits(const Guard *guard, const char *token, const char **seat) {
  *seat = NULL;
  array_each (handle, &guard->workspace->seats)
    if (token && secret_matches(token, *handle)) *seat = token;
  return *seat || !guard->token || (token && secret_matches(token, guard->token));
}
