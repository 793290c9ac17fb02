/* What the user asked of a command. */
#pragma once

#include "clients/ctl/output.h"
#include "clients/shared/varlink.h"
#include "common/params/params.h"

struct request {
    struct peer daemon;
    char **operands; /* those after the command's name */
    int operand_count;
    json_t *parameters; /* values travel as they were typed, so the daemon alone judges them */
    struct output output;
    bool json;
    json_t *paths; /* of the files that were attached, by field, for messages */
};

/* Returns what was typed for `field` as a new JSON string. Exits if it is not UTF-8. */
json_t *typed_text(const char *field, const char *text);

/* Sets a field of `object` to typed_text(). */
void set_text(json_t *object, const char *field, const char *text);

/* Returns a file's content as a new file parameter, or NULL on failure. */
json_t *read_file_param(const char *path, bool is_image, struct error *err);

/* Sets a field of `object` to what was typed, or to the content of the file that this names. */
int request_set(struct request *request, json_t *object, const char *field,
                struct file_handling file, const char *text, struct error *err);

/* If `err` is the refusal of a rule whose .rule file can be found, adds that file to the request,
 * which is then worth sending again. Otherwise returns -EBADR, or why the file cannot be read. */
int request_add_rule_file(struct request *request, struct error *err);
