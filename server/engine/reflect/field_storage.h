/* How each Kind of field lies in a component's bytes. For the engine's own files. */
#pragma once

#include "engine/reflect/heap.h"
#include "engine/reflect/schema.h"

/* `owner` is the component or record that has the field. Only data needs the `heap`. */
Value storage_load(Texts *texts, const Heap *heap, const Field *field, const void *owner);
void storage_store(Texts *texts, Heap *heap, const Field *field, void *owner, Value value);

/* Gives back to the heap whatever these fields hold in it. */
void storage_release(Heap *heap, Fields fields, void *owner);
