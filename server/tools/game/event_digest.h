/* The events that one call reports, however many frames it plays: some listed, and the rest
 * counted. A full reply lists the latest. A brief one lists what went wrong and what was printed.
 * The argument `events` names the types or names to list. */
#pragma once

#include "run/run.h"
#include "tools/name_warnings.h"

typedef struct {
  Call *call;
  bool lists_all;
  unsigned types;      /* that are listed, as bits */
  const json_t *names; /* that are listed too, or NULL */
  bool lists_hearers;  /* of the last message */

  Events rows;      /* the latest that are listed, and the first faults */
  Map warning_rows; /* an index of them */
  size_t trimmed_to;
  size_t dropped;  /* rows that would have been listed */
  size_t warnings; /* with their repeats */

  Events counts;   /* of those that are not listed: the first of each name, with `repeats` */
  Map count_rows;  /* an index of them */
  size_t unlisted; /* also those whose names found no room in `counts` */
} EventDigest;

/* It lasts until the call ends. */
EventDigest *digest_create(Call *call, const Run *run);

void digest_add(EventDigest *digest, Texts *texts, const Events *events);

/* Warns of a word in `events` that looks like a misspelt type or name. */
void digest_check_names(const EventDigest *digest, const Texts *texts, NameWarnings *warnings);

/* Writes `events`, as many as the reply has room for, and the counts. */
void digest_write(const EventDigest *digest, const World *world);
