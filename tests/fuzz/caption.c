/* Any text is refused with a reason, or is a caption that can be put into words for any scene. */
#include "daemon/signage/placeholders.h"
#include "daemon/signage/signage_config.h"
#include "tests/fuzz/fuzz.h"

static void expand_for(const char *caption, unsigned offered, const struct figures *figures)
{
    struct bytes lines = { 0 }, words = { 0 };
    struct error err;
    REQUIRE(placeholders_select_lines(caption, offered, &lines) == 0);
    REQUIRE(placeholders_check(lines.data, offered, &err) == 0);
    REQUIRE(placeholders_expand(lines.data, figures, &words) == 0);
    REQUIRE(strlen(words.data) == words.size);
    REQUIRE(strpbrk(caption, "{}") || strcmp(words.data, caption) == 0);
    bytes_finish(&lines);
    bytes_finish(&words);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct figures figures = { ~(uint128_t)1, size, 1000, 3141549, -33219, 30000000 };
    struct bytes content = content_of(data, size);
    struct error err = { 0 };
    char *caption = NULL;
    if (caption_type.parse(NULL, content.data, &caption, &err) == 0) {
        expand_for(caption, ~0U, &figures);
        expand_for(caption, FIGURE_CLOCK, &figures);
    } else {
        REQUIRE(*err.text);
    }
    caption_type.finish(&caption);
    bytes_finish(&content);
    return 0;
}
