/* The transaction in which every edit tool changes a scene or a run, wholly or not at all:
 *
 *   EditTransaction txn;
 *   if (!transaction_begin(&txn, call, target)) return false;
 *   return transaction_end(&txn, change txn.edit and write the reply, "what it did");
 *
 * It handles `ifRevision`, `dryRun`, `requestKey`, the reply's `warnings`, and the journal. */
#pragma once

#include "host/loan.h"
#include "host/target.h"
#include "project/revision.h"

typedef struct {
  Call *call;
  Target target;
  Edit *edit;
  Revision revision; /* of a scene */
  json_t *made;      /* for a run's log, else NULL: an array for the operations that are made */

  bool is_long; /* see `transaction_begin_long` */

  /* Private. */
  Edit run_edit;
  NameCounts run_counts;
} EditTransaction;

bool transaction_begin(EditTransaction *txn, Call *call, Target target);

/* On a worker, for an edit that takes long. Others' reads see the target as it was until the end,
 * and the changes are made in `editing` blocks, which are off the loop. */
bool transaction_begin_long(EditTransaction *txn, Call *call, Target target);

#define editing(txn) BRACKETED(transaction_leave_loop(txn), transaction_rejoin_loop(txn))
bool transaction_leave_loop(EditTransaction *txn);
void transaction_rejoin_loop(EditTransaction *txn);

/* Commits if `ok`, and otherwise rolls back. Nothing may be added to the reply after. */
bool transaction_end(EditTransaction *txn, bool ok, const char *summary);

/* A `conflict` where the call has an `ifRevision` that the scene has moved on from. */
bool transaction_check_revision(Call *call, const Document *document);
