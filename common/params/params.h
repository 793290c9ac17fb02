/* One description of each parameter serves the configuration file, the socket and the error
 * messages. Values arrive as JSON, are turned into the text that a person would have typed, and
 * go through one parser, so 60, 60.0 and "60" are the same everywhere. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "common/error.h"

struct param;

struct param_type {
    /* NULL if the value is left as JSON, for its owner to read. */
    int (*parse)(const struct param *param, const char *text, void *field, struct error *err);
    void (*finish)(void *field); /* NULL unless the field owns memory */
};

struct param {
    const char *name; /* NULL ends a table */
    const struct param_type *type;
    size_t offset;
    const char *fallback; /* NULL leaves the field as it is, for its owner to work out */
    const char *help;
    double low, high;
    const char *const *choices;
};

/* The start of a row for a field that has its parameter's name. */
#define PARAM(owner, field, type_name) #field, &type_name##_type, .offset = offsetof(owner, field)
#define CHOICES(...) .choices = ((const char *const[]){ __VA_ARGS__, NULL })

/* Refuses a key that is in none of the tables, whose list ends in NULL. */
int params_check_keys(json_t *given, const struct param *const *tables, struct error *err);

/* Fills in `values`, which start as zeros, from one table. Other keys are passed over. */
int params_read(const struct param *table, const json_t *given, void *values, struct error *err);

/* Frees what the values own, whether or not all were read. */
void params_finish(const struct param *table, void *values);

/* A null counts as left out. */
bool params_has(const json_t *given, const char *name);

/* For a parser: refuses `text` as not being what the format describes. */
int param_misfit(const struct param *param, const char *text, struct error *err, const char *format,
                 ...) PRINTF_LIKE(4);
