#include "run/search/crew.h"

#include <pthread.h>
#include <stdlib.h>

struct Crew {
  CrewJob *job;
  void *state;
  pthread_mutex_t lock;
  pthread_cond_t begun, finished;
  uint64_t round;
  size_t joined, working;
  bool is_over;
  size_t thread_count;
  pthread_t threads[];
};

static void *serve(void *state) {
  Crew *crew = state;
  pthread_mutex_lock(&crew->lock);
  size_t member = ++crew->joined;
  for (uint64_t done = 0;; done++) {
    while (crew->round == done && !crew->is_over) pthread_cond_wait(&crew->begun, &crew->lock);
    if (crew->is_over) break;
    pthread_mutex_unlock(&crew->lock);
    crew->job(crew->state, member);
    pthread_mutex_lock(&crew->lock);
    if (!--crew->working) pthread_cond_signal(&crew->finished);
  }
  pthread_mutex_unlock(&crew->lock);
  return NULL;
}

Crew *crew_create(size_t members, CrewJob *job, void *state) {
  Crew *crew = memory_zeroed(1, sizeof *crew + members * sizeof(pthread_t));
  crew->job = job;
  crew->state = state;
  pthread_mutex_init(&crew->lock, NULL);
  pthread_cond_init(&crew->begun, NULL);
  pthread_cond_init(&crew->finished, NULL);
  while (crew->thread_count + 1 < members &&
         pthread_create(&crew->threads[crew->thread_count], NULL, serve, crew) == 0)
    crew->thread_count++;
  return crew;
}

void crew_destroy(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  crew->is_over = true;
  pthread_cond_broadcast(&crew->begun);
  pthread_mutex_unlock(&crew->lock);
  while (crew->thread_count) pthread_join(crew->threads[--crew->thread_count], NULL);
  pthread_cond_destroy(&crew->begun);
  pthread_cond_destroy(&crew->finished);
  pthread_mutex_destroy(&crew->lock);
  free(crew);
}

void crew_run(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  crew->round++;
  crew->working = crew->thread_count;
  pthread_cond_broadcast(&crew->begun);
  pthread_mutex_unlock(&crew->lock);
  crew->job(crew->state, 0);
  pthread_mutex_lock(&crew->lock);
  while (crew->working) pthread_cond_wait(&crew->finished, &crew->lock);
  pthread_mutex_unlock(&crew->lock);
}
