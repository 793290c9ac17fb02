#include "daemon/pi/figures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/bytes.h"

#define FAMILY "Inter,sans-serif"
#define CHARACTERS "0123456789,."
#define MEASURING_SIZE 100.0

enum { CHARACTER_COUNT = sizeof CHARACTERS - 1 };

enum row_name { ROW_RADIUS, ROW_POINTS, ROW_ESTIMATE, ROW_COUNT };

/* Sizes and baselines are in units of a hundredth of the box's height. */
static const struct {
    const char *label;
    double label_baseline, baseline, size;
    int weight;
} designs[ROW_COUNT] = {
    [ROW_RADIUS] = { "radius", 5, 19, 11.5, 400 },
    [ROW_POINTS] = { "points in the circle", 36, 50, 11.5, 400 },
    [ROW_ESTIMATE] = { "\u03c0 \u2248 points / radius\u00b2", 71, 96, 24, 600 },
};

#define LABEL_SIZE 6.2

struct piece {
    struct text_metrics box;
    uint32_t offset; /* into the atlas */
};

/* A label, and a number below it. */
struct row {
    int label_baseline, baseline;
    struct piece label, characters[CHARACTER_COUNT];
};

struct pi_figures {
    struct buffer *atlas;
    double left;
    int decimals;
    struct row rows[ROW_COUNT];
};

const char *format_with_commas(uint128_t value, char text[FIGURE_TEXT_SIZE])
{
    char *start = text + FIGURE_TEXT_SIZE - 1;
    *start = '\0';
    for (int digits = 0; digits == 0 || value > 0; digits++, value /= 10) {
        if (digits > 0 && digits % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + value % 10);
    }
    return start;
}

/* Writes count / (radius + quarters / 4)^2, truncated to `decimals` places. */
static void format_ratio(struct circle_count circle, int quarters, int decimals,
                         char text[FIGURE_TEXT_SIZE])
{
    int64_t side = 4 * circle.radius + quarters;
    uint128_t area = (uint128_t)side * (uint128_t)side, rest = 16 * circle.count;
    int length = snprintf(text, FIGURE_TEXT_SIZE, "%d.", (int)(rest / area));
    for (int i = 0; i < decimals; i++) {
        rest = rest % area * 10;
        text[length++] = (char)('0' + rest / area);
    }
    text[length] = '\0';
}

/* The length of the start that the lower and upper bounds share. The bounds move the radius by 3/4,
 * a little more than the sqrt(1/2) that the proof needs. */
static size_t proven_length(struct circle_count circle, int decimals)
{
    char lower[FIGURE_TEXT_SIZE], upper[FIGURE_TEXT_SIZE];
    format_ratio(circle, 3, decimals, lower);
    format_ratio(circle, -3, decimals, upper);
    size_t length = 0;
    while (lower[length] && lower[length] == upper[length])
        length++;
    return length;
}

void format_proven_pi(struct circle_count circle, char text[FIGURE_TEXT_SIZE])
{
    enum { DECIMALS = 20 }; /* more than any radius proves */
    format_ratio(circle, 0, DECIMALS, text);
    size_t length = proven_length(circle, DECIMALS);
    text[length > strlen("3.") ? length : MIN(length, 1)] = '\0';
}

/* What it takes to fill the atlas. */
struct atlas_builder {
    struct typesetter *typesetter;
    struct bytes coverage;
    bool failed;
};

/* Renders a text with the top and the height of `line`, as the sprites of one line must be. */
static struct piece add_piece(struct atlas_builder *builder, const struct text_style *style,
                              const char *text, const char *line)
{
    struct text_metrics extent = text_measure(builder->typesetter, style, line);
    struct piece piece = { text_measure(builder->typesetter, style, text),
                           (uint32_t)builder->coverage.size };
    piece.box.top = extent.top;
    piece.box.height = extent.height;
    char *coverage =
        bytes_extend(&builder->coverage, (size_t)piece.box.width * (size_t)extent.height);
    builder->failed |= !coverage || text_render(builder->typesetter, style, text, &piece.box,
                                                (uint8_t *)coverage) < 0;
    return piece;
}

/* The size at which a text is `width` wide, if that is below `size`. */
static double fitting_size(const struct atlas_builder *builder, int weight, const char *text,
                           double size, double width)
{
    struct text_style style = { FAMILY, weight, MEASURING_SIZE, 0 };
    double fitting =
        MEASURING_SIZE * width / text_measure(builder->typesetter, &style, text).advance;
    return MAX(MIN(size, fitting), 1);
}

static void add_row(struct atlas_builder *builder, struct row *row, enum row_name name,
                    struct box box, const char *longest)
{
    double unit = box.height / 100;
    const char *label = designs[name].label;
    struct text_style style = { FAMILY, 500, MAX(LABEL_SIZE * unit, 1), 0.02 };
    row->label = add_piece(builder, &style, label, label);
    row->label_baseline = (int)lround(box.y + designs[name].label_baseline * unit);

    double size = designs[name].size * unit;
    style =
        (struct text_style){ FAMILY, designs[name].weight,
                             fitting_size(builder, designs[name].weight, longest, size, box.width),
                             0 };
    /* A number that had to shrink stays as close to its label. */
    row->baseline = (int)lround(box.y + designs[name].baseline * unit - 0.8 * (size - style.size));
    for (int i = 0; i < CHARACTER_COUNT; i++)
        row->characters[i] =
            add_piece(builder, &style, (char[]){ CHARACTERS[i], '\0' }, CHARACTERS);
}

struct pi_figures *pi_figures_create(struct queue *queue, struct typesetter *typesetter,
                                     struct box box, int64_t last_radius)
{
    struct pi_figures *figures = calloc(1, sizeof *figures);
    if (!figures)
        return NULL;
    figures->left = box.x;
    figures->decimals = MAX((int)log10((double)last_radius) + 1, 6);

    struct atlas_builder builder = { .typesetter = typesetter };
    uint128_t last = (uint128_t)last_radius;
    char text[FIGURE_TEXT_SIZE];
    /* The radius has the size of the count, which is the longer. */
    for (enum row_name name = ROW_RADIUS; name <= ROW_POINTS; name++)
        add_row(&builder, &figures->rows[name], name, box,
                format_with_commas(5 * last * last, text));
    format_ratio((struct circle_count){ 1, 5 }, 0, figures->decimals, text);
    add_row(&builder, &figures->rows[ROW_ESTIMATE], ROW_ESTIMATE, box, text);

    figures->atlas = builder.failed ? NULL : buffer_create(queue, builder.coverage.size + 1);
    if (figures->atlas)
        buffer_write(queue, figures->atlas, 0, builder.coverage.data, builder.coverage.size + 1);
    bytes_finish(&builder.coverage);
    if (figures->atlas)
        return figures;
    free(figures);
    return NULL;
}

void pi_figures_destroy(struct pi_figures *figures)
{
    if (figures)
        buffer_destroy(figures->atlas);
    free(figures);
}

const struct buffer *pi_figures_atlas(const struct pi_figures *figures)
{
    return figures->atlas;
}

static void start_line(struct poster *poster, const struct piece *piece, int baseline)
{
    struct sprite_line *line = &poster->lines[poster->line_count++];
    int first = line == poster->lines ? 0 : line[-1].first + line[-1].count;
    *line = (struct sprite_line){ baseline + piece->box.top, piece->box.height, first, 0 };
}

static void add_sprite(struct poster *poster, const struct piece *piece, double x, uint32_t colour)
{
    struct sprite_line *line = &poster->lines[poster->line_count - 1];
    poster->sprites[line->first + line->count++] =
        (struct sprite){ (int16_t)(lround(x) + piece->box.left), (int16_t)piece->box.width,
                         piece->offset, colour };
}

/* The first `inked` characters of the number take the poster's ink. */
static void write_row(const struct pi_figures *figures, enum row_name name, const char *number,
                      size_t inked, uint32_t soft, struct poster *poster)
{
    const struct row *row = &figures->rows[name];
    double x = figures->left;
    start_line(poster, &row->label, row->label_baseline);
    add_sprite(poster, &row->label, x, soft);
    start_line(poster, &row->characters[0], row->baseline);
    for (size_t i = 0; number[i]; i++) {
        const struct piece *piece = &row->characters[strcspn(CHARACTERS, (char[]){ number[i], 0 })];
        add_sprite(poster, piece, x, i < inked ? poster->ink : soft);
        x += piece->box.advance;
    }
}

void pi_figures_write(const struct pi_figures *figures, struct circle_count circle, uint32_t soft,
                      struct poster *poster)
{
    char text[FIGURE_TEXT_SIZE];
    write_row(figures, ROW_RADIUS, format_with_commas((uint128_t)circle.radius, text), SIZE_MAX,
              soft, poster);
    write_row(figures, ROW_POINTS, format_with_commas(circle.count, text), SIZE_MAX, soft, poster);
    format_ratio(circle, 0, figures->decimals, text);
    write_row(figures, ROW_ESTIMATE, text, proven_length(circle, figures->decimals), soft, poster);
}
