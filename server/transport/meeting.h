/* How servers on one project find each other, with nothing written to its folder and nothing left
 * behind by a kill: the lock is on the folder itself, and the socket is in Linux's abstract
 * namespace, named for the folder's inode. Only processes of one user talk to each other. */
#pragma once

#include <sys/un.h>

#include "base/error.h"

typedef struct {
  int folder;
  struct sockaddr_un address;
} Meeting;

bool meeting_open(Meeting *meeting, const char *folder, Error *error);
void meeting_close(Meeting *meeting); /* gives up the lock too */

bool meeting_lock(const Meeting *meeting);
void meeting_unlock(const Meeting *meeting);

/* Each returns a socket that never blocks, or -1. */
int meeting_listen(const Meeting *meeting);
int meeting_accept(int listener);
int meeting_connect(const Meeting *meeting);
