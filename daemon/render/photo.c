#include "daemon/render/photo.h"

#include <pthread.h>

#include "common/file_param.h"
#include "daemon/render/jpeg.h"
#include "daemon/render/resample.h"

#define SURROUND_GAIN 0.36F

enum {
    BLUR_SIDE = 14
}; /* the pixels along the longer side of the surround, before it is enlarged */

/* The photos whose files are known to be sound. Every change of a playlist reads all its keys
 * again, and this spares it from decoding every picture. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, photo) photos;

struct decoded {
    struct image image; /* as it is stored */
    struct exif_orientation orientation;
    struct size upright; /* the full size */
};

static struct size turned(struct size size, struct exif_orientation orientation)
{
    return orientation.transposed ? (struct size){ size.height, size.width } : size;
}

/* A JPEG is decoded no larger than is needed for `frame`. */
static int decode_file(struct decoded *decoded, const struct bytes *file, struct size frame,
                       enum photo_fit fit, struct error *err)
{
    struct photo_header header;
    int r = photo_header_read(&header, file, err);
    if (r < 0)
        return r;
    if (header.is_jpeg) {
        frame = turned(frame, header.orientation);
        double across = (double)frame.width / header.size.width;
        double down = (double)frame.height / header.size.height;
        r = jpeg_decode(&decoded->image, file, &header,
                        fit == PHOTO_COVER ? MAX(across, down) : MIN(across, down), err);
    } else {
        r = image_decode_png(&decoded->image, file, err);
        header.size = (struct size){ decoded->image.width, decoded->image.height };
    }
    decoded->orientation = header.orientation;
    decoded->upright = turned(header.size, header.orientation);
    return r;
}

static int decode(struct decoded *decoded, const json_t *file_param, struct size frame,
                  enum photo_fit fit, struct error *err)
{
    const char *text = json_string_value(file_param);
    if (!text)
        return FAIL(err, -EINVAL, "give one file; a playlist can show several");
    struct bytes file = { 0 };
    int r = file_param_unpack(&file, text, err);
    if (r == 0)
        r = decode_file(decoded, &file, frame, fit, err);
    bytes_finish(&file);
    return file_param_explain(text, r, err);
}

static bool is_known(json_t *file)
{
    pthread_mutex_lock(&lock);
    const struct photo *photo = LIST_FIRST(&photos);
    while (photo && !json_equal(photo->file, file))
        photo = LIST_NEXT(photo, link);
    pthread_mutex_unlock(&lock);
    return photo != NULL;
}

int photo_init(struct photo *photo, json_t *file, struct error *err)
{
    struct decoded trial = { 0 };
    int r = is_known(file) ? 0 : decode(&trial, file, (struct size){ 1, 1 }, PHOTO_CONTAIN, err);
    image_finish(&trial.image);
    if (r < 0)
        return r;
    photo->file = json_incref(file);
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&photos, photo, link);
    pthread_mutex_unlock(&lock);
    return 0;
}

static void finish_photo(void *field)
{
    struct photo *photo = field;
    if (!photo->file)
        return;
    pthread_mutex_lock(&lock);
    LIST_REMOVE(photo, link);
    pthread_mutex_unlock(&lock);
    json_decref(photo->file);
}

const struct param_type photo_type = { .finish = finish_photo, .info = &image_type_info };

/* Drawing */

/* An area of `to`, with its rows running as the stored picture's do when that stands upright. */
static struct pixel_view view_of(const struct picture *to, struct rectangle area,
                                 struct exif_orientation orientation)
{
    ptrdiff_t x = area.x + (orientation.flipped_across ? area.width - 1 : 0);
    ptrdiff_t y = area.y + (orientation.flipped_down ? area.height - 1 : 0);
    struct pixel_view view = {
        to->pixels + y * to->width + x,
        orientation.flipped_across ? -1 : 1,
        orientation.flipped_down ? -to->width : to->width,
        turned((struct size){ area.width, area.height }, orientation),
    };
    if (orientation.transposed)
        SWAP(view.to_next_column, view.to_next_row);
    return view;
}

/* Puts the picture over a colour. Returns whether any of that shows. */
static bool flatten(const struct picture *picture, uint32_t colour)
{
    bool shows = false;
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++) {
        uint32_t pixel = picture->pixels[i];
        if (pixel >= OPAQUE_BLACK)
            continue;
        shows = true;
        picture->pixels[i] =
            rgba_pixel(rgba_over(rgba_of(pixel, (pixel >> 24) / 255.0), rgba_of(colour, 1)));
    }
    return shows;
}

static struct resampling whole_of(const struct picture *source)
{
    return (struct resampling){ source->width, source->height, .gain = 1 };
}

/* The largest part of the source that has the shape of `size`. */
static struct resampling cropped_to(const struct picture *source, struct size size)
{
    double step = MIN((double)source->width / size.width, (double)source->height / size.height);
    return (struct resampling){ step * size.width, step * size.height, .gain = 1 };
}

static int draw_blur(const struct picture *source, struct pixel_view frame)
{
    uint32_t pixels[BLUR_SIDE * BLUR_SIDE];
    struct rectangle area =
        rectangle_fit(frame.size.width, frame.size.height, BLUR_SIDE, BLUR_SIDE);
    struct picture small = { pixels, area.width, area.height };
    struct resampling shrink = cropped_to(source, frame.size), enlarge = whole_of(&small);
    shrink.blurs = enlarge.blurs = true;
    enlarge.gain = SURROUND_GAIN;
    int r = resample(source, shrink,
                     (struct pixel_view){ pixels, 1, small.width, { small.width, small.height } });
    return r < 0 ? r : resample(&small, enlarge, frame);
}

static int draw_decoded(const struct decoded *decoded, enum photo_fit fit, uint32_t background,
                        const struct picture *to)
{
    struct picture source = { image_pixels(&decoded->image), decoded->image.width,
                              decoded->image.height };
    bool is_transparent = flatten(&source, background);
    struct pixel_view frame =
        view_of(to, (struct rectangle){ 0, 0, to->width, to->height }, decoded->orientation);
    if (fit == PHOTO_COVER)
        return resample(&source, cropped_to(&source, frame.size), frame);

    struct rectangle area =
        rectangle_fit(decoded->upright.width, decoded->upright.height, to->width, to->height);
    int r = 0;
    if (background || is_transparent)
        for (size_t i = 0; i < (size_t)to->width * (size_t)to->height; i++)
            to->pixels[i] = OPAQUE_BLACK | background;
    else if (area.width < to->width || area.height < to->height)
        r = draw_blur(&source, frame);
    return r < 0 ? r
                 : resample(&source, whole_of(&source), view_of(to, area, decoded->orientation));
}

int photo_draw(const struct photo *photo, enum photo_fit fit, uint32_t background,
               const struct picture *to, struct error *err)
{
    struct decoded decoded = { 0 };
    int r = decode(&decoded, photo->file, (struct size){ to->width, to->height }, fit, err);
    if (r == 0 && draw_decoded(&decoded, fit, background, to) < 0)
        r = FAIL_MEMORY(err);
    image_finish(&decoded.image);
    return r;
}
