#include "transport/meeting.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SOCKET_FLAGS = SOCK_CLOEXEC | SOCK_NONBLOCK };

bool meeting_open(Meeting *meeting, const char *folder, Error *error) {
  struct stat status;
  *meeting = (Meeting){open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), {.sun_family = AF_UNIX}};
  if (meeting->folder < 0 || fstat(meeting->folder, &status) != 0)
    return error_set(error, ERROR_IO, "Can't open the project \"%s\": %s.", folder,
                     strerror(errno));
  snprintf(meeting->address.sun_path + 1, sizeof meeting->address.sun_path - 1,
           "diorama-%u-%jx-%jx", (unsigned)geteuid(), (uintmax_t)status.st_dev,
           (uintmax_t)status.st_ino);
  return true;
}

void meeting_close(Meeting *meeting) {
  if (meeting->folder >= 0) close(meeting->folder);
}

/* Where the file system has no locks, only one process can have the socket's name all the same. */
bool meeting_lock(const Meeting *meeting) {
  return flock(meeting->folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void meeting_unlock(const Meeting *meeting) { flock(meeting->folder, LOCK_UN); }

static int kept_if(bool is_good, int fd) {
  if (!is_good && fd >= 0) close(fd);
  return is_good ? fd : -1;
}

static bool is_same_user(int fd) {
  struct ucred peer;
  return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
         peer.uid == geteuid();
}

int meeting_listen(const Meeting *meeting) {
  int fd = socket(AF_UNIX, SOCK_STREAM | SOCKET_FLAGS, 0);
  const struct sockaddr *address = (const struct sockaddr *)&meeting->address;
  return kept_if(bind(fd, address, sizeof meeting->address) == 0 && listen(fd, SOMAXCONN) == 0, fd);
}

int meeting_accept(int listener) {
  int fd = accept4(listener, NULL, NULL, SOCKET_FLAGS);
  return kept_if(is_same_user(fd), fd);
}

int meeting_connect(const Meeting *meeting) {
  int fd = socket(AF_UNIX, SOCK_STREAM | SOCKET_FLAGS, 0);
  const struct sockaddr *address = (const struct sockaddr *)&meeting->address;
  return kept_if(connect(fd, address, sizeof meeting->address) == 0 && is_same_user(fd), fd);
}
