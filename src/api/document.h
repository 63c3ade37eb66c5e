/* Nested data for a host. One function writes it, and it comes out as JSON text or as Lua tables,
 * so the two cannot differ. */
#ifndef OC_API_DOCUMENT_H
#define OC_API_DOCUMENT_H

#include "api/query.h"

typedef struct oc_document oc_document;

/* Puts exactly one value, with no key. */
typedef void (*oc_writer)(oc_document *document, const oc_query *query);

/* Each runs the writer as one call of the API. */
opcost_status oc_document_json(const char **out, oc_query *query, oc_writer write);
opcost_status oc_document_push(lua_State *L, oc_query *query, oc_writer write);

/* `key` is the name in the object that is open, and NULL anywhere else. */
void oc_open_object(oc_document *document, const char *key);
void oc_close_object(oc_document *document);
void oc_open_list(oc_document *document, const char *key);
void oc_close_list(oc_document *document);

void oc_put_null(oc_document *document, const char *key);
void oc_put_flag(oc_document *document, const char *key, bool flag);
void oc_put_integer(oc_document *document, const char *key, int64_t integer);
void oc_put_real(oc_document *document, const char *key, double real);
/* A NULL text puts nothing. */
void oc_put_text(oc_document *document, const char *key, const char *text);
void oc_put_texts(oc_document *document, const char *key, const char *const *texts, size_t count);
/* Pops the value from the top of the script's stack. */
void oc_put_lua_value(oc_document *document, const char *key);

/* Those fields of a struct that apply, into the object that is open. */
void oc_put_fields(oc_document *document, opcost_struct which, const void *record, bool unitless);

/* A tensor's name if it has one, its dtype and its shape; and with `valued`, its known value. */
void oc_put_tensor(oc_document *document, const opcost_tensor *tensor, bool valued);
void oc_put_tensors(oc_document *document, const char *key, const opcost_tensor *tensors,
                    size_t count);

#endif
