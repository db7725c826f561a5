/* The fields of a schema: checking them, and writing their C members and reflection tables. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "schema/gen/source.h"

typedef enum {
  ROLE_PROPERTY,
  ROLE_LIVE,
  ROLE_OUTPUT,
  ROLE_PRIVATE, /* state, cache, and the fields of records */
  ROLE_TAKES,
} Role;

typedef struct {
  const json_t *json;
  const char *key;
  const char *kind;       /* KIND_NUMBER */
  const char *c_type;     /* of one item, where it is a list */
  const char *to_value;   /* the function that makes a Value of it, where there is one */
  const char *from_value; /* what follows a Value to take it out: ".number" */
  int alignment;
  bool is_list;
  const char *member;  /* NULL where it is not stored */
  const char *getter;  /* the name of its thunk, where it is worked out */
  const char *matters; /* its constant, or NULL */
} FieldSpec;

typedef Array(FieldSpec) FieldSpecs;

/* `owner` is the C name of the struct, which also prefixes its enums. Kinds may name the records in
 * the source's `records`. */
FieldSpec field_read(const Source *source, const json_t *json, const char *owner, Role role);
FieldSpecs fields_read(const Source *source, const json_t *array, const char *owner, Role role);

/* NULL if there is none. */
const FieldSpec *fields_named(const FieldSpecs *fields, const char *key);

/* Enums, then `typedef struct { FIRST members } owner;` with the members packed by alignment. */
void fields_emit_struct(Buffer *code, Arena *arena, const char *owner, const char *first,
                        const FieldSpecs *fields);

/* An initializer for a Field, and one for Fields. */
void field_emit(Buffer *code, const Source *source, const char *owner, const FieldSpec *field);
void fields_emit(Buffer *code, const Source *source, const char *owner, const FieldSpecs *fields);
