#include "clients/web/pages.h"

#include <string.h>

#include "common/base.h"

EMBED_TEXT(shared_style, "clients/web/page.css");
EMBED_TEXT(shared_script, "clients/web/page.js");
EMBED_TEXT(overview_body, "clients/web/overview.html");
EMBED_TEXT(touch_script, "clients/web/touch.js");
EMBED_TEXT(view_body, "clients/web/view.html");

static void print_head(FILE *file)
{
    fprintf(file,
            "<!doctype html>\n"
            "<html lang=\"en\">\n"
            "<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>Shimmer</title>\n"
            "<link rel=\"icon\" href=\"data:,\">\n"
            "<style>\n%s</style>\n",
            shared_style);
}

static void print_live_page(FILE *file, const char *body)
{
    print_head(file);
    fprintf(file, "<script>\n%s</script>\n%s", shared_script, body);
}

void pages_print_overview(FILE *file)
{
    print_live_page(file, overview_body);
}

void pages_print_view(FILE *file)
{
    print_live_page(file, view_body);
}

void pages_print_touch_view(FILE *file)
{
    pages_print_view(file);
    fprintf(file, "<script>\n%s</script>\n", touch_script);
}

static void print_escaped(FILE *file, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&\"'", *text))
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
}

/* Makes links relative to the overview, which a proxy may have put below the root of its site. */
static void print_base(FILE *file, const char *url)
{
    fputs("<base href=\"./", file);
    for (const char *slash = strchr(url, '/'); slash && (slash = strchr(slash + 1, '/'));)
        fputs("../", file);
    fputs("\">\n", file);
}

void pages_print_error(FILE *file, const char *url, const char *message,
                       const struct health *health)
{
    print_head(file);
    print_base(file, url);
    fputs("<main class=\"notice\">\n<h1>Nothing to show here</h1>\n<p>Cause: ", file);
    print_escaped(file, message);
    fputs(".</p>\n<ul>\n", file);
    for (int i = 0; i < health->count; i++) {
        /* A stream's name has no character that needs escaping in HTML or in a URL. */
        const char *name = health->streams[i].stream.name;
        fprintf(file, "<li><a href=\"view/%s\">%s</a></li>\n", name, name);
    }
    fputs("</ul>\n<p><a href=\"./\">Overview</a></p>\n</main>\n", file);
}
