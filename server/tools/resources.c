#include "tools/resources.h"

void resources_normalize(Buffer *out, const char *uri) {
  Buffer plain = {0};
  uri_unescape(&plain, uri);
  uri_escape(out, buffer_string(&plain));
  buffer_free(&plain);
}

void resources_add(ResourceList *list, const char *name, const char *description) {
  if (!page_next(&list->page)) return;
  JsonWriter *reply = &list->page.call->reply;
  Buffer uri = {0};
  buffer_add_string(&uri, list->family->prefix);
  uri_escape(&uri, name);
  write_object(reply, NULL);
  write_chars(reply, "uri", uri.bytes, uri.length);
  write_string(reply, "name", name);
  if (description) write_string(reply, "description", description);
  if (list->family->media_type) write_string(reply, "mimeType", list->family->media_type);
  write_object_end(reply);
  buffer_free(&uri);
}
