#include "common/schema/methods.h"

#include <string.h>

#include "common/schema/calendar.h"
#include "common/schema/fields.h"
#include "common/schema/fractal.h"
#include "common/schema/life.h"
#include "common/schema/minibrot.h"
#include "common/schema/pi.h"
#include "common/schema/record.h"

/* The rows name structures and parsers that only the daemon has. Here they expand to just a name
 * and a description of the type, and their `owner` is not used. */
#undef PARAM
#undef PARAM_AS
#define PARAM(owner, field, type_name) PARAM_UNREAD(#field, type_name)
#define PARAM_AS(name, owner, field, type_name) PARAM_UNREAD(name, type_name)

#define FIELDS(...) ((const struct param[]){ __VA_ARGS__, { 0 } })

static const struct param no_fields[] = { { 0 } };

static const struct method_schema methods[] = {
    { "Status", no_fields },
    { "Reload", no_fields },
    { "Snapshot", FIELDS(STREAM_FIELD(_), INLINE_FIELD(_, _)) },
    { "Get", FIELDS(STREAM_FIELD(_)) },
    { "Set", FIELDS(STREAM_FIELD(_), SET_FIELDS(_), ITEM_FIELD(_)) },
    { "Keep", FIELDS(STREAM_FIELD(_), KEY_NAMES_FIELD) },
    { "Reset", FIELDS(STREAM_FIELD(_), KEY_NAMES_FIELD) },
    { "Undo", FIELDS(STREAM_FIELD(_)) },
    { "AddStream", FIELDS(STREAM_FIELD(_), ADD_STREAM_FIELDS) },
    { "RemoveStream", FIELDS(STREAM_FIELD(_)) },
    { "Export", FIELDS(EXPORT_FIELDS(_)) },
    { "Import", FIELDS(IMPORT_FIELDS) },
    { "Describe", FIELDS(DESCRIBE_FIELDS(_)) },
    { "Subscribe", no_fields },
    { "Pause", FIELDS(STREAM_FIELD(_)) },
    { "Resume", FIELDS(STREAM_FIELD(_)) },
    { "Next", FIELDS(STREAM_FIELD(_)) },
    { "Jump", FIELDS(STREAM_FIELD(_), JUMP_FIELDS(_)) },
    { "Hours", FIELDS(STREAM_FIELD(_), HOURS_FIELDS(_)) },
    { "Open", FIELDS(STREAM_FIELD(_)) },
    { "Close", FIELDS(STREAM_FIELD(_)) },
    { "LifeLoad", FIELDS(STREAM_FIELD(_), LIFE_LOAD_FIELDS, KEEP_FIELD(_)) },
    { "LifeSave", FIELDS(STREAM_FIELD(_), LIFE_FORMAT_FIELD(_), INLINE_FIELD(_, _)) },
    { "Jobs", no_fields },
    { "Cancel", FIELDS(CANCEL_FIELDS(_)) },
    { "Fractal",
      FIELDS(FRACTAL_VIEW_FIELDS(_), FRACTAL_JOB_FIELDS(_), SHOW_FIELDS(_), INLINE_FIELD(_, _)) },
    { "Record", FIELDS(RECORD_FIELDS(_), FRACTAL_VIEW_FIELDS(_)) },
    { "Minibrot", FIELDS(MINIBROT_VIEW_FIELDS, MINIBROT_FIELDS(_)) },
    { "Pi", FIELDS(PI_FIELDS(_), SHOW_FIELDS(_)) },
    { "LifeRun", FIELDS(BOARD_FIELDS(_), LIFE_RUN_FIELDS(_), INLINE_FIELD(_, _)) },
};

const struct method_schema *method_schema_at(size_t index)
{
    return index < COUNT_OF(methods) ? &methods[index] : NULL;
}

const struct param *method_fields(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return methods[i].fields;
    return NULL;
}
