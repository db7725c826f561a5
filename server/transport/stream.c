#include "transport/stream.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/files.h"

enum { LARGEST_KEPT_BUFFER = 1 << 20 };

static void run_pump(Stream *stream);

static void on_idle(uv_idle_t *idle) {
  uv_idle_stop(idle);
  run_pump(idle->data);
}

void stream_wake(Stream *stream) {
  if (stream->pump) uv_idle_start(&stream->idle, on_idle);
}

static void take_input(Stream *stream, ssize_t count) {
  assert(!stream->input_length);
  stream->input = stream->block;
  stream->input_length = count > 0 ? (size_t)count : 0;
  stream->has_ended = count <= 0;
}

void stream_skip(Stream *stream, size_t length) {
  assert(length <= stream->input_length);
  stream->input += length;
  stream->input_length -= length;
}

const char *stream_take_line(Stream *stream, size_t *length, bool *is_whole) {
  const char *start = stream->input, *end = memchr(start, '\n', stream->input_length);
  *is_whole = end != NULL;
  *length = end ? (size_t)(end - start) : stream->input_length;
  stream_skip(stream, *length + *is_whole);
  return start;
}

static void lend_block(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
  Stream *stream = handle->data;
  *buffer = uv_buf_init(stream->block, sizeof stream->block);
}

static void on_read(uv_stream_t *handle, ssize_t count, const uv_buf_t *buffer) {
  if (!count) return;
  take_input(handle->data, count);
  run_pump(handle->data);
}

static void update_reading(Stream *stream) {
  bool wants_more = !stream->input_length && !stream->has_ended;
  if (stream->in.is_file) {
    if (!wants_more) return;
    take_input(stream, read(stream->in.fd, stream->block, sizeof stream->block));
    stream_wake(stream);
  } else if (wants_more != stream->is_reading) {
    stream->is_reading = wants_more;
    if (!wants_more) {
      uv_read_stop(&stream->in.as.stream);
    } else if (uv_read_start(&stream->in.as.stream, lend_block, on_read) != 0) {
      stream->has_ended = true;
      stream_wake(stream);
    }
  }
}

static void run_pump(Stream *stream) {
  if (stream->pump) stream->pump(stream->owner);
  if (stream->pump) update_reading(stream);
}

static void empty(Buffer *buffer) {
  if (buffer->capacity > LARGEST_KEPT_BUFFER) buffer_free(buffer);
  buffer->length = 0;
}

static void on_written(uv_write_t *request, int status) {
  Stream *stream = CONTAINER_OF(request, Stream, write);
  stream->has_failed |= status != 0;
  stream->unsent = 0;
  empty(&stream->writing);
  stream_wake(stream);
}

static bool write_stream(Stream *stream, Buffer *bytes) {
  uv_buf_t rest = {.base = bytes->bytes, .len = bytes->length};
  int count = uv_try_write(&stream->out->as.stream, &rest, 1);
  if (count < 0 && count != UV_EAGAIN) return false;
  rest.base += MAX(count, 0);
  rest.len -= (size_t)MAX(count, 0);
  if (!rest.len) return true;
  if (uv_write(&stream->write, &stream->out->as.stream, &rest, 1, on_written) != 0) return false;
  stream->unsent = rest.len;
  Buffer spare = stream->writing;
  stream->writing = *bytes;
  *bytes = spare;
  return true;
}

void stream_write(Stream *stream, Buffer *bytes) {
  if (!bytes->length || stream->unsent) return;
  if (!stream->has_failed)
    stream->has_failed =
        !(stream->out->is_file ? file_write_all(stream->out->fd, bytes->bytes, bytes->length)
                               : write_stream(stream, bytes));
  empty(bytes);
}

void stream_end_output(Stream *stream) { shutdown(stream->out->fd, SHUT_WR); }

int stream_copy_socket(const Stream *stream) { return fcntl(stream->in.fd, F_DUPFD_CLOEXEC, 0); }

static void open_end(Stream *stream, StreamEnd *end, uv_loop_t *loop, int fd) {
  *end = (StreamEnd){.fd = fd, .flags = fcntl(fd, F_GETFL)};
  uv_handle_type type = uv_guess_handle(fd);
  if (type == UV_NAMED_PIPE || type == UV_TCP) {
    uv_pipe_init(loop, &end->as.pipe, 0);
    uv_pipe_open(&end->as.pipe, fd);
  } else if (type != UV_TTY || uv_tty_init(loop, &end->as.tty, fd, 0) != 0) {
    end->is_file = true;
    return;
  }
  end->as.handle.data = stream;
  stream->open_handles++;
}

static Stream *allocate(uv_loop_t *loop, void (*pump)(void *owner), void *owner) {
  Stream *stream = memory_zeroed(1, sizeof *stream);
  stream->input = stream->block;
  stream->pump = pump;
  stream->owner = owner;
  stream->out = &stream->in;
  uv_idle_init(loop, &stream->idle);
  stream->idle.data = stream;
  stream->open_handles++;
  stream_wake(stream);
  return stream;
}

Stream *stream_create(uv_loop_t *loop, int in, int out, void (*pump)(void *owner), void *owner) {
  Stream *stream = allocate(loop, pump, owner);
  open_end(stream, &stream->in, loop, in);
  if (in == out) return stream;
  stream->out = &stream->own_out;
  open_end(stream, stream->out, loop, out);
  return stream;
}

Stream *stream_accept(uv_stream_t *listener, void (*pump)(void *owner), void *owner) {
  Stream *stream = allocate(listener->loop, pump, owner);
  StreamEnd *end = &stream->in;
  end->fd = -1;
  uv_tcp_init(listener->loop, &end->as.tcp);
  end->as.handle.data = stream;
  stream->open_handles++;
  stream->has_failed = uv_accept(listener, &end->as.stream) != 0;
  uv_fileno(&end->as.handle, &end->fd);
  uv_tcp_nodelay(&end->as.tcp, true);
  return stream;
}

static void on_closed(uv_handle_t *handle) {
  Stream *stream = handle->data;
  if (--stream->open_handles) return;
  buffer_free(&stream->writing);
  free(stream);
}

static void close_end(StreamEnd *end) {
  if (end->is_file) return;
  uv_close(&end->as.handle, on_closed);
  if (end->fd <= STDERR_FILENO) fcntl(end->fd, F_SETFL, end->flags);
}

void stream_destroy(Stream *stream) {
  assert(stream->pump);
  stream->pump = NULL;
  if (stream->out != &stream->in) close_end(stream->out);
  close_end(&stream->in);
  uv_close((uv_handle_t *)&stream->idle, on_closed);
}
