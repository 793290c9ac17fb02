#include "clients/ctl/request.h"

#include "common/cli.h"
#include "common/file_param.h"
#include "common/params/files.h"
#include "common/rule_search.h"

json_t *typed_text(const char *field, const char *text)
{
    json_t *string = json_string(text);
    if (!string)
        cli_refuse("%.40s: \"%.40s\" is not UTF-8 text; type it again", field, text);
    return string;
}

static void set_field(json_t *object, const char *field, json_t *value)
{
    if (json_object_set_new(object, field, value) < 0)
        cli_refuse("the key \"%.40s\" is not UTF-8 text; type it again", field);
}

void set_text(json_t *object, const char *field, const char *text)
{
    set_field(object, field, typed_text(field, text));
}

json_t *read_file_param(const char *path, bool is_image, struct error *err)
{
    struct bytes packed = { 0 };
    json_t *content = NULL;
    if (file_param_pack(&packed, path, is_image, err) == 0 && !(content = json_string(packed.data)))
        error_set(err, "out of memory for %s", path);
    bytes_finish(&packed);
    return content;
}

int request_set(struct request *request, json_t *object, const char *field,
                struct file_handling file, const char *text, struct error *err)
{
    if (!param_names_file(file.use, text) && !param_is_hidden_by_file(file.use, text, text)) {
        set_text(object, field, text);
        return 0;
    }
    json_t *content = read_file_param(text, file.is_image, err);
    if (!content)
        return param_explain_pattern(file.use, text, -EIO, err);
    json_object_set_new(request->paths, field, json_string_nocheck(text));
    set_field(object, field, content);
    return 0;
}

int request_add_rule_file(struct request *request, struct error *err)
{
    json_t *values = json_object_get(request->parameters, "values");
    json_t *fields = values ? values : request->parameters;
    const char *pattern = json_string_value(json_object_get(request->paths, "pattern"));
    if (json_object_get(fields, "rule_file") || !(pattern || json_object_get(fields, "rule")))
        return -EBADR;

    struct bytes packed = { 0 };
    char path[PATH_MAX];
    int r = rule_search(err->text, pattern ? pattern : "./", &packed, path, err);
    if (r > 0) {
        set_text(fields, "rule_file", packed.data);
        json_object_set_new(request->paths, "rule_file", json_string_nocheck(path));
    }
    bytes_finish(&packed);
    return r > 0 ? 0 : r < 0 ? -EIO : -EBADR;
}
