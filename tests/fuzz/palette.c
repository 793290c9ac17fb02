/* Any bytes, as a file or as typed text, are a palette that its own description gives again, or are
 * refused with a reason. */
#include <string.h>

#include "daemon/render/palette.h"
#include "tests/fuzz/fuzz.h"

static void check(const char *text)
{
    static const struct param param = { "palette", &palette_type, .help = "" };
    struct error err = { 0 };
    struct palette palette, again;
    if (palette_type.parse(&param, text, &palette, &err) < 0) {
        REQUIRE(*err.text);
        return;
    }
    json_t *description = palette_describe(&palette);
    REQUIRE(palette_type.parse(&param, json_string_value(description), &again, &err) == 0);
    REQUIRE(palette_equal(&palette, &again) && palette.cyclic == again.cyclic);
    for (int i = 0; i <= 10; i++)
        REQUIRE(palette_colour(&palette, i / 10.0) == palette_colour(&again, i / 10.0));
    json_decref(description);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes file_param = file_param_of(data, size);
    check(file_param.data);
    bytes_finish(&file_param);

    /* A list in the configuration's syntax is left to the configuration's own target. */
    char *text = strndup((const char *)data, size);
    if (!strpbrk(text, "[("))
        check(text);
    free(text);
    return 0;
}
