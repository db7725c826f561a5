/* Bytes to and from file descriptors, whether pipes, sockets, terminals or files.
 *
 * Whenever something may have changed, the owner's `pump` is called: it takes what it wants of the
 * input and writes what it has. More is read only when all the input has been taken. */
#pragma once

#include <uv.h>

#include "base/buffer.h"

typedef union {
  uv_handle_t handle;
  uv_stream_t stream;
  uv_pipe_t pipe;
  uv_tcp_t tcp;
  uv_tty_t tty;
} StreamHandle;

typedef struct {
  int fd;
  int flags;    /* as they were, since other processes may share them */
  bool is_file; /* or the like, which a loop can't watch and which never makes us wait */
  StreamHandle as;
} StreamEnd;

typedef struct {
  const char *input; /* what has been read, and not yet taken */
  size_t input_length;
  bool has_ended;  /* no more input will come */
  bool has_failed; /* no more output can go */
  size_t unsent;

  /* Private. */
  void (*pump)(void *owner);
  void *owner;
  StreamEnd in, own_out, *out;
  uv_idle_t idle;
  uv_write_t write;
  Buffer writing;
  int open_handles;
  bool is_reading;
  char block[64 << 10];
} Stream;

/* A socket is both `in` and `out`. The stream closes the descriptors, but for the standard ones. */
Stream *stream_create(uv_loop_t *loop, int in, int out, void (*pump)(void *owner), void *owner);

/* The connection that a TCP listener has just announced. */
Stream *stream_accept(uv_stream_t *listener, void (*pump)(void *owner), void *owner);

/* What is unsent is dropped. May be called from `pump`, which is never called again. */
void stream_destroy(Stream *stream);

/* Takes input up to the end of a line, without its newline, or all that there is. */
const char *stream_take_line(Stream *stream, size_t *length, bool *is_whole);

/* Takes so many bytes of the input. */
void stream_skip(Stream *stream, size_t length);

/* Empties `bytes`, unless earlier ones are still unsent. */
void stream_write(Stream *stream, Buffer *bytes);

/* Tells the other end of a socket that nothing more will be written. Input goes on. */
void stream_end_output(Stream *stream);

/* A copy of a socket's descriptor, which outlives the stream; or -1. */
int stream_copy_socket(const Stream *stream);

/* Has `pump` called on the loop's next turn. */
void stream_wake(Stream *stream);
