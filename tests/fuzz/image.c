/* Any bytes are a picture that can stand in the water, or are refused with a reason. */
#include "daemon/water/walls.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct param param = { "walls", &walls_type, .help = "" };
    struct bytes file_param = file_param_of(data, size);
    struct error err = { 0 };
    struct image image = { 0 };
    if (walls_type.parse(&param, file_param.data, &image, &err) == 0) {
        struct rgba corner = image_average(&image, image.width + 1, -1, 3);
        REQUIRE(corner.opacity >= 0 && corner.opacity < 1.001);
    } else {
        REQUIRE(*err.text);
    }
    image_finish(&image);
    bytes_finish(&file_param);
    return 0;
}
