#include "host/worker.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"

typedef enum { IDLE, HAS_TURN, OFF_LOOP, WANTS_TURN, ENDING } State;

struct Worker {
  pthread_t thread;
  pthread_mutex_t lock; /* for `state` */
  pthread_cond_t changed;
  State state;
  uv_async_t *wake;
  void (*job)(void *state);
  void *job_state;
};

static _Thread_local Worker *self;
static _Thread_local bool is_off_loop;

static void set_state(Worker *worker, State state) {
  pthread_mutex_lock(&worker->lock);
  worker->state = state;
  pthread_mutex_unlock(&worker->lock);
  pthread_cond_broadcast(&worker->changed);
}

/* Returns the state that followed. */
static State wait_while(Worker *worker, State state) {
  pthread_mutex_lock(&worker->lock);
  while (worker->state == state) pthread_cond_wait(&worker->changed, &worker->lock);
  state = worker->state;
  pthread_mutex_unlock(&worker->lock);
  return state;
}

static void *serve(void *worker) {
  self = worker;
  while (wait_while(self, IDLE) != ENDING) {
    self->job(self->job_state);
    set_state(self, IDLE);
  }
  return NULL;
}

static void free_worker(Worker *worker) {
  pthread_cond_destroy(&worker->changed);
  pthread_mutex_destroy(&worker->lock);
  free(worker);
}

Worker *worker_create(uv_async_t *wake) {
  Worker *worker = memory_zeroed(1, sizeof *worker);
  worker->wake = wake;
  pthread_mutex_init(&worker->lock, NULL);
  pthread_cond_init(&worker->changed, NULL);
  if (pthread_create(&worker->thread, NULL, serve, worker) == 0) return worker;
  free_worker(worker);
  return NULL;
}

void worker_destroy(Worker *worker) {
  set_state(worker, ENDING);
  pthread_join(worker->thread, NULL);
  free_worker(worker);
}

bool worker_resume(Worker *worker) {
  set_state(worker, HAS_TURN);
  return wait_while(worker, HAS_TURN) == IDLE;
}

bool worker_start(Worker *worker, void (*job)(void *state), void *state) {
  worker->job = job;
  worker->job_state = state;
  return worker_resume(worker);
}

bool worker_wants_turn(Worker *worker) {
  pthread_mutex_lock(&worker->lock);
  bool wants = worker->state == WANTS_TURN;
  pthread_mutex_unlock(&worker->lock);
  return wants;
}

bool worker_has_turn(void) { return self && !is_off_loop; }
bool worker_is_off_loop(void) { return is_off_loop; }

bool worker_leave_loop(void) {
  if (!worker_has_turn()) return false;
  is_off_loop = true;
  set_state(self, OFF_LOOP);
  return true;
}

void worker_rejoin_loop(void) {
  assert(is_off_loop);
  set_state(self, WANTS_TURN);
  uv_async_send(self->wake);
  wait_while(self, WANTS_TURN);
  is_off_loop = false;
}
