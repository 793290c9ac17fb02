#include "clients/console/page_files.h"

#include <string.h>

#include "common/base.h"

#define TYPE_css "text/css; charset=utf-8"
#define TYPE_html HTML_TYPE
#define TYPE_js "text/javascript; charset=utf-8"
#define TYPE_svg "image/svg+xml"

/* The makefile defines PAGE_FILES, with FILE_ROW(stem, extension) for each file. */
#define FILE_ROW(stem, extension) \
    EMBED_TEXT(page_##stem##_##extension, "clients/console/page/" #stem "." #extension);
PAGE_FILES
#undef FILE_ROW

#define FILE_ROW(stem, extension) \
    { "/" #stem "." #extension, TYPE_##extension, page_##stem##_##extension },
static const struct {
    const char *url, *type, *text;
} files[] = { PAGE_FILES };

bool page_file_answer(const char *url, struct answer *answer)
{
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (strcmp(files[i].url, strcmp(url, "/") == 0 ? "/index.html" : url) == 0) {
            *answer = text_answer(MHD_HTTP_OK, files[i].type, files[i].text);
            return true;
        }
    }
    return false;
}
