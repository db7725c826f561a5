/* Writes what operations made or changed into an edit's reply, within its size. */
#pragma once

#include "tools/report.h"
#include "tools/scene/operation.h"

/* As members of the reply, for a tool that is one operation. */
void result_write_alone(Call *call, World *world, const OperationResult *result);

/* The array `results`. They share the reply, and each is as full as its share allows. */
typedef struct {
  Report report;
  size_t left; /* the results to come */
  size_t shortened, omitted;
} Results;

Results results_begin(Call *call, World *world, size_t count);
void results_add(Results *results, const json_t *operation, const OperationResult *result);
void results_end(const Results *results);
