/* XaoS's .xpf files, which are a list of commands such as (view -0.75 0 2.5 2.5). */
#include <string.h>

#include "common/text.h"
#include "daemon/fractal/location/format.h"

#define SPACES " \t\r\n"

enum { WORDS_MAX = 5 }; /* a command and the arguments that are ever read */

#define ASPECT \
    (4.0 / 3) /* XaoS shows all of the view's width too, in a window of about this shape */

static const struct xaos_formula {
    const char *name, *formula;
    double power;
    const char *re, *height; /* of the default view */
} formulas[] = {
    { "mandel", "mandelbrot", 2, "-0.75", "2.5" }, { "mandel3", "mandelbrot", 3, "0", "2.5" },
    { "mandel4", "mandelbrot", 4, "0", "2.5" },    { "mandel5", "mandelbrot", 5, "0", "2.5" },
    { "mandel6", "mandelbrot", 6, "0", "2.5" },    { "mandel9", "mandelbrot", 9, "0", "2.5" },
    { "mbar", "tricorn", 2, "0", "3.5" },
};

struct xpf {
    const struct xaos_formula *formula;
    const char *view[4], *seed[2], *iterations;
    double angle, bailout;
    bool julia, perturbed;
};

static bool is_typical(const char *line)
{
    return text_starts_with(line, "(initstate") || text_starts_with(line, "(view") ||
           text_starts_with(line, "(formula");
}

/* Syntax */

/* Skips spaces, comments and quoted strings. */
static char *skip_to_word(char *text)
{
    for (;;) {
        text += strspn(text, SPACES "'");
        if (*text == ';') {
            text += strcspn(text, "\r\n");
        } else if (*text == '"') {
            for (text++; *text && *text != '"'; text++)
                text += *text == '\\' && text[1];
            text += *text != '\0';
        } else {
            return text;
        }
    }
}

/* Splits a command whose "(" has been passed. Returns what follows it, or NULL if it has no ")". */
static char *split_command(char *text, const char *words[WORDS_MAX])
{
    for (int count = 0; *(text = skip_to_word(text)); count++) {
        if (count < WORDS_MAX)
            words[count] = text;
        text += strcspn(text, SPACES ")");
        char end = *text;
        *text = '\0';
        text += end != '\0';
        if (end == ')')
            return text;
    }
    return NULL;
}

/* Commands */

static int choose_formula(struct xpf *xpf, const char *name, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        const struct xaos_formula *formula = &formulas[i];
        if (strcasecmp(name, formula->name) != 0)
            continue;
        xpf->formula = formula;
        memcpy(xpf->view, (const char *[]){ formula->re, "0", formula->height, formula->height },
               sizeof xpf->view);
        return 0;
    }
    return location_refuse("formula", name, "a formula other than Mandelbrot and Mandelbar", err);
}

static int read_pair(const char *const words[WORDS_MAX], bool *nonzero, struct error *err)
{
    double re, im;
    if (location_number(words[0], words[1], &re, err) < 0 ||
        location_number(words[0], words[2], &im, err) < 0)
        return -EINVAL;
    *nonzero = re != 0 || im != 0;
    return 0;
}

static int run_command(struct xpf *xpf, const char *const words[WORDS_MAX], struct error *err)
{
    static const char *const animations[] = { "morphview", "animateview", "smoothmorphview",
                                              "load" };
    const char *name = words[0], *value = words[1];
    for (size_t i = 0; i < COUNT_OF(animations); i++)
        if (strcasecmp(name, animations[i]) == 0)
            return location_refuse(name, "this command", "an animation or another file", err);
    if (strcasecmp(name, "plane") == 0 && strcmp(value, "0") != 0)
        return location_refuse(name, value, "a plane other than mu", err);
    if (strcasecmp(name, "formula") == 0)
        return choose_formula(xpf, value, err);
    if (strcasecmp(name, "angle") == 0)
        return location_number(name, value, &xpf->angle, err);
    if (strcasecmp(name, "bailout") == 0)
        return location_number(name, value, &xpf->bailout, err);
    if (strcasecmp(name, "perturbation") == 0)
        return read_pair(words, &xpf->perturbed, err);
    if (strcasecmp(name, "view") == 0)
        memcpy(xpf->view, words + 1, sizeof xpf->view);
    else if (strcasecmp(name, "juliaseed") == 0)
        memcpy(xpf->seed, words + 1, sizeof xpf->seed);
    else if (strcasecmp(name, "maxiter") == 0)
        xpf->iterations = value;
    else if (strcasecmp(name, "julia") == 0)
        xpf->julia = strcasecmp(value, "#f") != 0;
    return 0;
}

static int add_formula(const struct xpf *xpf, json_t *keys, struct error *err)
{
    const struct xaos_formula *formula = xpf->formula;
    if (!xpf->julia && xpf->perturbed)
        return location_refuse("perturbation", "its value", "a start other than zero", err);
    if (!xpf->julia)
        return location_add_formula(keys, formula->formula, formula->power, err);
    if (strcmp(formula->formula, "mandelbrot") != 0)
        return location_refuse("julia", "#t", "a Julia set of Mandelbar", err);
    int r = location_add_formula(keys, "julia", formula->power, err);
    return r < 0 ? r : location_add_point(keys, "c", xpf->seed[0], xpf->seed[1], err);
}

static int add_view(const struct xpf *xpf, json_t *keys, struct error *err)
{
    double width, height;
    if (location_number("view", xpf->view[2], &width, err) < 0 ||
        location_number("view", xpf->view[3], &height, err) < 0)
        return -EINVAL;
    int r = location_add_point(keys, "center", xpf->view[0], xpf->view[1], err);
    if (r == 0)
        r = location_add(keys, json_pack("{sf}", "span", MAX(height, width / ASPECT)), err);
    if (r == 0)
        r = location_add_orientation(
            keys, (struct orientation){ .rotate = -xpf->angle, .flip = true }, err);
    return r;
}

static int read_xpf(struct lines *lines, json_t *keys, struct error *err)
{
    struct xpf xpf = { .seed = { "0", "0" }, .iterations = "170", .bailout = 4 };
    int r = choose_formula(&xpf, "mandel", err);
    for (char *text = lines->rest; r == 0 && *(text = skip_to_word(text));) {
        const char *words[WORDS_MAX] = { "", "", "", "", "" };
        if (*text++ != '(')
            continue;
        text = split_command(text, words);
        if (!text)
            return FAIL(err, -EINVAL, "the command \"%.40s\" has no \")\"", words[0]);
        r = run_command(&xpf, words, err);
    }
    if (r == 0)
        r = add_formula(&xpf, keys, err);
    if (r == 0)
        r = add_view(&xpf, keys, err);
    return r < 0 ? r : location_add_limits(keys, xpf.iterations, xpf.bailout, err);
}

const struct location_format xpf_format = { is_typical, read_xpf };
