/* The general types of parameter, each with the C type of its field. */
#pragma once

#include "common/params/params.h"
#include "common/picture.h"

struct position {
    int x, y;
};

struct name {
    char text[40];
};

extern const struct param_type unread_type;   /* no field: its owner reads the JSON */
extern const struct param_type whole_type;    /* int64_t, from `low` to `high` */
extern const struct param_type real_type;     /* double, likewise */
extern const struct param_type switch_type;   /* bool */
extern const struct param_type choice_type;   /* int: an index into `choices` */
extern const struct param_type name_type;     /* struct name: that of a stream */
extern const struct param_type text_type;     /* char *, which the field owns */
extern const struct param_type size_type;     /* struct size: "WxH", each up to `high` */
extern const struct param_type position_type; /* struct position: "X,Y", likewise */
extern const struct param_type region_type;   /* struct rectangle: "X,Y,WxH", likewise */
extern const struct param_type complex_type;  /* struct point: "RE,IM" or "RE+IMi", within `high` */
extern const struct param_type duration_type; /* double: seconds, from `low` to `high` */

/* For types that choose a row of a table: returns its index. `name_at` gives NULL past the end. */
int param_choose(const char *text, const char *(*name_at)(const void *context, size_t index),
                 const void *context, struct error *err);
