#include "daemon/life/topology.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/number.h"
#include "common/schema/life.h"
#include "common/text.h"

/* Golly's letter for each kind, and how it is joined unless its suffix says otherwise. */
static const struct {
    const char *name;
    char letter;
    enum life_join horizontal, vertical;
} kinds[] = {
    [EDGES_TORUS] = { "torus", 'T', LIFE_JOIN_STRAIGHT, LIFE_JOIN_STRAIGHT },
    [EDGES_DEAD] = { "dead", 'P', LIFE_JOIN_NONE, LIFE_JOIN_NONE },
    [EDGES_UNBOUNDED] = { "unbounded", 'P', LIFE_JOIN_NONE, LIFE_JOIN_NONE },
    [EDGES_KLEIN] = { "klein", 'K', LIFE_JOIN_STRAIGHT, LIFE_JOIN_TWISTED },
    [EDGES_CROSS] = { "cross", 'C', LIFE_JOIN_TWISTED, LIFE_JOIN_TWISTED },
    [EDGES_SPHERE] = { "sphere", 'S', LIFE_JOIN_ADJACENT, LIFE_JOIN_ADJACENT },
    [EDGES_TUBE] = { "tube", 'T', LIFE_JOIN_STRAIGHT, LIFE_JOIN_NONE },
};

const char *edges_name(enum edges edges)
{
    return kinds[edges].name;
}

/* As in Golly, a twisted seam can only be shifted by one, and only if its length is even. */
static void limit_shift(struct life_seam *seam, int length)
{
    if (seam->join == LIFE_JOIN_TWISTED)
        seam->shift = seam->shift && length % 2 == 0;
    else if (length)
        seam->shift %= length;
}

struct topology topology_of(enum edges edges, struct size board, const struct topology *suffix)
{
    struct topology topology = { board,
                                 edges,
                                 { { kinds[edges].horizontal, 0 }, { kinds[edges].vertical, 0 } } };
    if (topology_is_bounded(suffix) && suffix->edges == edges)
        topology.seams = suffix->seams;
    limit_shift(&topology.seams.horizontal, board.width);
    limit_shift(&topology.seams.vertical, board.height);
    return topology;
}

/* One side of a suffix, such as "30*+1". */
struct side {
    int length, shift;
    bool twisted;
};

static bool scan_number(const char **text, int *number)
{
    int64_t value;
    if (!scan_whole(text, &value) || value < -BOARD_SIDE_MAX || value > BOARD_SIDE_MAX)
        return false;
    *number = (int)value;
    return true;
}

static bool scan_side(const char **text, struct side *side)
{
    *side = (struct side){ 0 };
    if (!scan_number(text, &side->length) || side->length < 0)
        return false;
    side->twisted = scan_mark(text, "*");
    return (**text != '+' && **text != '-') || scan_number(text, &side->shift);
}

/* Returns what is wrong with the sides, or NULL. */
static const char *check_sides(enum edges edges, struct side width, struct side height)
{
    bool bounded = width.length && height.length, shifted = width.shift || height.shift;
    if (!bounded && edges != EDGES_TORUS && edges != EDGES_DEAD)
        return "only T and P may have a side of 0";
    if (edges == EDGES_SPHERE && width.length != height.length)
        return "a sphere's sides are equal";
    if (width.twisted + height.twisted > (edges == EDGES_KLEIN))
        return "only a Klein bottle has a *, and on one side";
    if (shifted && !(bounded && (edges == EDGES_TORUS || edges == EDGES_KLEIN)))
        return "only a torus or a Klein bottle has a shift";
    if (width.shift && height.shift)
        return "only one side can have a shift";
    if (edges == EDGES_KLEIN && (width.twisted ? height.shift : width.shift))
        return "a Klein bottle's shift goes on the side with the *";
    return NULL;
}

static bool scan_suffix(const char *text, enum edges *edges, struct side *width,
                        struct side *height)
{
    *edges = EDGES_TORUS;
    while (*edges < EDGES_TUBE && kinds[*edges].letter != toupper((unsigned char)*text))
        ++*edges;
    if (*edges == EDGES_TUBE)
        return false;
    text++;
    if (!scan_side(&text, width))
        return false;
    *height = (struct side){ .length = width->length };
    return (!scan_mark(&text, ",") || scan_side(&text, height)) && *text == '\0';
}

int topology_parse(const char *text, struct topology *topology, struct error *err)
{
    enum edges edges;
    struct side width, height;
    if (!scan_suffix(text, &edges, &width, &height))
        return FAIL(err, -EINVAL,
                    "the topology \":%.40s\" is not supported; give one such as :T80,60, :P80,60, "
                    ":K80*,60, :C80,60 or :S80, with sides of up to %d",
                    text, BOARD_SIDE_MAX);
    const char *fault = check_sides(edges, width, height);
    if (fault)
        return FAIL(err, -EINVAL, "the topology \":%.40s\" is impossible: %s", text, fault);

    if (edges == EDGES_TORUS && !width.length != !height.length)
        edges = EDGES_TUBE;
    struct topology written =
        topology_of(edges, (struct size){ width.length, height.length }, &(struct topology){ 0 });
    if (width.twisted || (edges == EDGES_TUBE && width.length))
        SWAP(written.seams.horizontal, written.seams.vertical);
    written.seams.horizontal.shift = width.shift;
    written.seams.vertical.shift = height.shift;
    *topology = topology_of(edges, written.board, &written);
    return 0;
}

/* `other` is the seam at the side's two ends. */
static void format_side(char text[TOPOLOGY_TEXT_SIZE], enum edges edges, int length,
                        struct life_seam seam, struct life_seam other)
{
    bool open = edges == EDGES_TUBE && other.join == LIFE_JOIN_NONE;
    bool starred = edges == EDGES_KLEIN && seam.join == LIFE_JOIN_TWISTED;
    text_append(text, TOPOLOGY_TEXT_SIZE, "%d%s", open ? 0 : length, starred ? "*" : "");
    if (seam.shift)
        text_append(text, TOPOLOGY_TEXT_SIZE, "%+d", seam.shift);
}

void topology_format(const struct topology *topology, char text[TOPOLOGY_TEXT_SIZE])
{
    const struct life_edges *seams = &topology->seams;
    snprintf(text, TOPOLOGY_TEXT_SIZE, "%c", kinds[topology->edges].letter);
    format_side(text, topology->edges, topology->board.width, seams->horizontal, seams->vertical);
    if (topology->edges == EDGES_SPHERE)
        return;
    text_append(text, TOPOLOGY_TEXT_SIZE, ",");
    format_side(text, topology->edges, topology->board.height, seams->vertical, seams->horizontal);
}
