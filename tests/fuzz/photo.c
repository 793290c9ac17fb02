/* Any bytes are refused with a reason, or are a picture that covers a whole frame. */
#include "daemon/render/photo.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { WIDTH = 23, HEIGHT = 9 };
    struct bytes file_param = file_param_of(data, size);
    json_t *file = json_string(file_param.data);
    struct error err = { 0 };
    struct photo photo = { 0 };
    uint32_t pixels[WIDTH * HEIGHT] = { 0 };
    int r = photo_init(&photo, file, &err);
    if (r == 0)
        r = photo_draw(&photo, size % 2 ? PHOTO_CONTAIN : PHOTO_COVER, 0,
                       &(struct picture){ pixels, WIDTH, HEIGHT }, &err);
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        REQUIRE(r == 0 ? pixels[i] >= OPAQUE_BLACK : *err.text);
    photo_type.finish(&photo);
    json_decref(file);
    bytes_finish(&file_param);
    return 0;
}
