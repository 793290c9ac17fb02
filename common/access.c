#include "common/access.h"

int access_refused(const char *doing, const char *path, struct error *err)
{
    char text[sizeof err->text];
    access_explain(doing, path, text, sizeof text);
    return FAIL(err, -EACCES, "%s", text);
}
