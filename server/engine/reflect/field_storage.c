#include "engine/reflect/field_storage.h"

#include "engine/reflect/data_field.h"
#include "engine/reflect/field.h"

Value storage_load(Texts *texts, const Heap *heap, const Field *field, const void *owner) {
  const void *at = (const char *)owner + field->offset;
  switch (field->kind) {
  case KIND_BOOLEAN: return value_boolean(*(const bool *)at);
  case KIND_INTEGER: return value_number(*(const int32_t *)at);
  case KIND_NUMBER: return value_number(*(const double *)at);
  case KIND_VECTOR: return value_vector(*(const Vec2 *)at);
  case KIND_COLOR: return value_color(*(const Color *)at);
  case KIND_ENUM: return value_text(text_of(texts, field->values[*(const unsigned *)at]));
  case KIND_TEXT:
  case KIND_LINK:
  case KIND_NAMES: return value_text(*(const Text *)at); /* each begins with its Text */
  case KIND_LINES: return value_lines(*(const Text *)at);
  case KIND_POINTS: return value_points(*(const Text *)at);
  case KIND_ENTITY: return value_entity(*(const Entity *)at);
  case KIND_ANY: return *(const Value *)at;
  case KIND_DATA: return value_data(data_field_load(texts, heap, at));
  default: return NO_VALUE;
  }
}

void storage_store(Texts *texts, Heap *heap, const Field *field, void *owner, Value value) {
  void *at = (char *)owner + field->offset;
  switch (field->kind) {
  case KIND_BOOLEAN: *(bool *)at = value.boolean; break;
  case KIND_INTEGER: *(int32_t *)at = (int32_t)value.number; break;
  case KIND_NUMBER: *(double *)at = value.number; break;
  case KIND_VECTOR: *(Vec2 *)at = value.vector; break;
  case KIND_COLOR: *(Color *)at = value.color; break;
  case KIND_ENUM: *(unsigned *)at = field_enum_index(texts, field, value.text); break;
  case KIND_TEXT:
  case KIND_LINES:
  case KIND_POINTS: *(Text *)at = value.text; break;
  case KIND_LINK: *(Link *)at = (Link){.name = value.text}; break;
  case KIND_NAMES: *(Names *)at = names_make(texts, value.text); break;
  case KIND_DATA:
    data_field_store(heap, at, text_chars(texts, value.text), text_length(texts, value.text));
    break;
  default: break;
  }
}

void storage_release(Heap *heap, Fields fields, void *owner) {
  array_each (field, &fields) {
    void *at = (char *)owner + field->offset;
    if (field->kind == KIND_DATA) {
      data_field_release(heap, at);
    } else if (field->is_list) {
      List *list = at;
      for (size_t i = 0; field->kind == KIND_RECORD && i < list->count; i++)
        storage_release(heap, field->record, list_items(heap, list, char) + i * field->item_size);
      list_free(heap, list);
    } else if (field->kind == KIND_RECORD) {
      storage_release(heap, field->record, at);
    }
  }
}
