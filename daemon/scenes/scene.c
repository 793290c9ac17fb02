/* The table of scenes. */
#include "daemon/scenes/scene.h"

/* Each row names a `const struct scene NAME_scene`, which the scene's own file defines. */
#define SCENES(ROW) \
    ROW(ripple)     \
    ROW(water)      \
    ROW(life)       \
    ROW(fractal)    \
    ROW(pi)         \
    ROW(still)      \
    ROW(playlist)

#define DECLARE(name) extern const struct scene name##_scene;
SCENES(DECLARE) // NOLINT(readability-redundant-declaration): scene.h declares some of them

#define ADDRESS(name) &name##_scene,
static const struct scene *const scenes[] = { SCENES(ADDRESS) };

const struct scene *scene_at(size_t index)
{
    return index < COUNT_OF(scenes) ? scenes[index] : NULL;
}

static const char *scene_name_at(UNUSED const void *context, size_t index)
{
    return scene_at(index) ? scene_at(index)->name : NULL;
}

static int parse_scene(UNUSED const struct param *param, const char *text, void *field,
                       struct error *err)
{
    int index = param_choose(text, scene_name_at, NULL, err);
    if (index < 0)
        return index;
    *(const struct scene **)field = scenes[index];
    return 0;
}

const struct param_type scene_type = { .parse = parse_scene, .info = &scene_type_info };
