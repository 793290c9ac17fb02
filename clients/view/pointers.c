#include "clients/view/pointers.h"

#include "common/clock.h"

#define MOUSE_ID UINT64_MAX

static bool is_recent(int64_t time_ns)
{
    return time_ns && monotonic_ns() < time_ns + POINTER_IDLE_S * NS_PER_S;
}

static void release_button(struct pointers *pointers)
{
    pointers->button_held = false;
    touch_sender_lift(&pointers->sender, MOUSE_ID);
}

/* A touchpad's fingers are left out, since they already move the mouse. */
static void handle_finger(struct pointers *pointers, const struct window *window,
                          const SDL_TouchFingerEvent *finger)
{
    if (SDL_GetTouchDeviceType(finger->touchId) != SDL_TOUCH_DEVICE_DIRECT)
        return;
    uint64_t id = (uint64_t)finger->touchId << 32 | (uint32_t)finger->fingerId;
    pointers->used_ns = monotonic_ns();
    pointers->mouse_used_ns = 0;
    /* An X server may press the mouse's button for the first finger, and SDL cannot tell. */
    release_button(pointers);
    if (finger->type == SDL_FINGERUP)
        touch_sender_lift(&pointers->sender, id);
    else
        touch_sender_move(&pointers->sender, id,
                          window_locate(window, (struct fraction){ finger->x, finger->y }));
}

/* SDL gives the mouse's place in the window's units, which on a dense screen are not pixels. */
static void move_mouse(struct pointers *pointers, const struct window *window, int x, int y)
{
    int width, height;
    SDL_GetWindowSize(window->handle, &width, &height);
    pointers->mouse = (struct fraction){ (x + 0.5) / width, (y + 0.5) / height };
    pointers->used_ns = pointers->mouse_used_ns = monotonic_ns();
    if (pointers->button_held)
        touch_sender_move(&pointers->sender, MOUSE_ID, window_locate(window, pointers->mouse));
}

static bool any_finger_is_down(void)
{
    for (int i = 0; i < SDL_GetNumTouchDevices(); i++) {
        SDL_TouchID device = SDL_GetTouchDevice(i);
        if (SDL_GetTouchDeviceType(device) == SDL_TOUCH_DEVICE_DIRECT &&
            SDL_GetNumTouchFingers(device) > 0)
            return true;
    }
    return false;
}

void pointers_handle_event(struct pointers *pointers, const struct window *window,
                           const SDL_Event *event)
{
    switch (event->type) {
    case SDL_FINGERDOWN:
    case SDL_FINGERMOTION:
    case SDL_FINGERUP:
        handle_finger(pointers, window, &event->tfinger);
        break;
    case SDL_MOUSEMOTION:
        move_mouse(pointers, window, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
        pointers->button_held |= event->button.button == SDL_BUTTON_LEFT && !any_finger_is_down();
        move_mouse(pointers, window, event->button.x, event->button.y);
        break;
    case SDL_MOUSEBUTTONUP:
        if (event->button.button == SDL_BUTTON_LEFT)
            release_button(pointers);
        break;
    case SDL_MOUSEWHEEL:
        pointers->used_ns = pointers->mouse_used_ns = monotonic_ns();
        touch_sender_wheel(&pointers->sender, window_locate(window, pointers->mouse),
                           event->wheel.preciseY);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST ||
            event->window.event == SDL_WINDOWEVENT_HIDDEN) {
            pointers->button_held = false;
            touch_sender_lift_all(&pointers->sender);
        }
        break;
    default:
        break;
    }
}

bool pointers_in_use(const struct pointers *pointers)
{
    return is_recent(pointers->used_ns);
}

void pointers_update_cursor(const struct pointers *pointers)
{
    SDL_ShowCursor(pointers->button_held || is_recent(pointers->mouse_used_ns));
}
