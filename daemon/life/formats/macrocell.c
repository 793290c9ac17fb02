/* Golly's macrocell format: a quadtree with one node on each line, and the root last. A few lines
 * can describe an enormous pattern, so the tree is kept and measured, and expanded only on demand.
 */
#include "common/number.h"
#include "common/text.h"
#include "daemon/life/formats/formats.h"

enum {
    LEAF_SIDE = 1 << TREE_LEAF_LEVEL,
    MEASURED_LEVEL_MAX = 61, /* the places in a deeper node could overflow */
    KEPT_LEVEL_MIN = 5,      /* a smaller tree is expanded at once */
};

struct measure {
    struct bounds bounds; /* of a node's cells, from its own corner */
    double runs;
};

struct tree_reader {
    struct pattern *pattern;
    struct bytes measures; /* one for each node */
    struct tree_node node; /* that is being read */
    struct measure measure;
};

static const struct tree_node *node_at(const struct pattern *pattern, size_t number)
{
    return (const struct tree_node *)(const void *)pattern->tree.data + number - 1;
}

static const struct measure *measure_at(const struct tree_reader *reader, size_t number)
{
    return (const struct measure *)(const void *)reader->measures.data + number - 1;
}

static size_t node_count(const struct pattern *pattern)
{
    return pattern->tree.size / sizeof(struct tree_node);
}

static void extend_bounds(struct measure *measure, struct bounds part, int64_t x, int64_t y)
{
    measure->bounds =
        bounds_join(measure->bounds, (struct bounds){ x + part.left, y + part.top, x + part.right,
                                                      y + part.bottom });
}

static const struct measure one_cell = { { 0, 0, 1, 1 }, 1 };

/* ".*$..*$***$" */
static bool scan_leaf(const char *text, struct tree_reader *reader)
{
    reader->node.level = TREE_LEAF_LEVEL;
    for (int x = 0, y = 0; *text && strchr(".*$", *text); text++) {
        if (y == LEAF_SIDE || (x == LEAF_SIDE && *text != '$'))
            return false;
        if (*text == '*') {
            reader->node.leaf |= UINT64_C(1) << (y * LEAF_SIDE + x);
            reader->measure.runs += x == 0 || text[-1] != '*';
            reader->pattern->top_state = MAX(reader->pattern->top_state, 1);
            extend_bounds(&reader->measure, one_cell.bounds, x, y);
        }
        y += *text == '$';
        x = *text == '$' ? 0 : x + 1;
    }
    return line_length(text + strspn(text, " \t")) == 0;
}

/* "4 0 0 0 1" */
static bool scan_quadrants(const char *text, struct tree_reader *reader)
{
    struct pattern *pattern = reader->pattern;
    int64_t level = reader->node.level;
    int64_t half = level > MEASURED_LEVEL_MAX ? 0 : INT64_C(1) << (level - 1);
    int64_t most = level == 1 ? LIFE_STATES_MAX - 1 : (int64_t)node_count(pattern);
    for (int i = 0; i < 4; i++) {
        int64_t number;
        if (!scan_whole(&text, &number) || number < 0 || number > most)
            return false;
        if (number == 0)
            continue;
        if (level == 1)
            pattern->top_state = MAX(pattern->top_state, (int)number);
        else if (node_at(pattern, (size_t)number)->level != level - 1)
            return false;
        const struct measure *part = level == 1 ? &one_cell : measure_at(reader, (size_t)number);
        if (part->runs == 0)
            continue;
        reader->node.quadrants[i] = (uint32_t)number;
        extend_bounds(&reader->measure, part->bounds, i % 2 * half, i / 2 * half);
        reader->measure.runs += part->runs;
    }
    return line_length(text) == 0;
}

static int read_node(struct pattern_builder *builder, struct tree_reader *reader, struct error *err)
{
    const char *text = builder->at;
    struct tree_node *node = &reader->node;
    *node = (struct tree_node){ 0 };
    reader->measure = (struct measure){ BOUNDS_NONE, 0 };
    bool leaf = strchr(".*$", *text);
    if (!leaf && scan_whole(&text, &node->level) && node->level > TREE_LEVEL_MAX)
        return FAIL(err, -EINVAL, "the tree is deeper than the limit of %d levels", TREE_LEVEL_MAX);
    if (leaf ? !scan_leaf(text, reader) : node->level < 1 || !scan_quadrants(text, reader))
        return pattern_builder_syntax_error(builder, "a macrocell node made of earlier ones", err);
    if (bytes_append(&reader->pattern->tree, node, sizeof *node) < 0 ||
        bytes_append(&reader->measures, &reader->measure, sizeof reader->measure) < 0)
        return FAIL_MEMORY(err);
    return 0;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the limit on levels
static int expand(struct pattern_builder *builder, const struct pattern *source, size_t number,
                  int64_t x, int64_t y, struct error *err)
{
    const struct tree_node *node = node_at(source, number);
    int r = 0;
    for (uint64_t cells = node->leaf; r == 0 && cells; cells &= cells - 1) {
        int bit = __builtin_ctzll(cells);
        r = pattern_builder_add(builder, x + bit % LEAF_SIDE, y + bit / LEAF_SIDE, 1, 1, err);
    }
    int64_t half = INT64_C(1) << (node->level - 1);
    for (int i = 0; r == 0 && i < 4; i++) {
        uint32_t part = node->quadrants[i];
        int64_t left = x + i % 2 * half, top = y + i / 2 * half;
        if (part)
            r = node->level == 1 ? pattern_builder_add(builder, left, top, 1, (int)part, err)
                                 : expand(builder, source, part, left, top, err);
    }
    return r;
}

int macrocell_flatten(const struct pattern *source, struct pattern *flat, struct error *err)
{
    size_t root = node_count(source);
    if (node_at(source, root)->level > MEASURED_LEVEL_MAX)
        return FAIL(err, -EINVAL, "its tree has more than %d levels", MEASURED_LEVEL_MAX);
    if (MAX(source->size.width, source->size.height) == PATTERN_SIDE_MAX)
        return FAIL(err, -EINVAL, "it is more than %d cells across", PATTERN_SIDE_MAX - 1);
    if (pattern_builder_check_runs(source->flattened_runs, err) < 0)
        return -EINVAL;
    struct pattern_builder builder = { .pattern = flat, .bounds = BOUNDS_NONE };
    int r = expand(&builder, source, root, 0, 0, err);
    return r < 0 ? r : pattern_builder_finish(&builder, err);
}

static void describe_root(struct pattern *pattern, int64_t level, const struct measure *root)
{
    struct bounds bounds = root->bounds;
    pattern->flattened_runs = root->runs;
    pattern->size = (struct size){ PATTERN_SIDE_MAX, PATTERN_SIDE_MAX };
    if (level > MEASURED_LEVEL_MAX)
        return;
    pattern->size = (struct size){ (int)MIN(bounds.right - bounds.left, PATTERN_SIDE_MAX),
                                   (int)MIN(bounds.bottom - bounds.top, PATTERN_SIDE_MAX) };
    /* Golly's own rows count upward, which leaves the root one row below the middle. */
    int64_t half = INT64_C(1) << (level - 1);
    pattern->placed = true;
    pattern->place_x = bounds.left - half;
    pattern->place_y = bounds.top - half + 1;
}

/* The reader's last node is the root. */
static int finish_tree(struct pattern_builder *builder, const struct tree_reader *reader,
                       struct error *err)
{
    struct pattern *pattern = builder->pattern;
    builder->at = NULL;
    int r = 0;
    if (reader->measure.runs > 0) {
        describe_root(pattern, reader->node.level, &reader->measure);
        if (reader->node.level >= KEPT_LEVEL_MIN)
            return 0;
        r = expand(builder, pattern, node_count(pattern), 0, 0, err);
    }
    bytes_finish(&pattern->tree);
    return r;
}

int read_macrocell(struct pattern_builder *builder, struct error *err)
{
    struct tree_reader reader = { .pattern = builder->pattern };
    int r = 0;
    for (pattern_builder_next_line(builder); *builder->at; pattern_builder_next_line(builder)) {
        const char *line = builder->at += strspn(builder->at, " \t");
        if (text_starts_with(line, "#R"))
            pattern_builder_set_rule(builder, line + 2, line_length(line + 2));
        else if (*line != '#' && line_length(line) > 0 &&
                 (r = read_node(builder, &reader, err)) < 0)
            break;
    }
    bytes_finish(&reader.measures);
    return r < 0 ? r : finish_tree(builder, &reader, err);
}
