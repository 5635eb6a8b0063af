#include "cli/run/focus.h"

#include "cli/run/processes.h"

#include <stdlib.h>
#include <xcb/res.h>

/* The child of the root that holds it: a window manager's frame, if there is one. None if the window is gone. */
static xcb_window_t top_level_of(xcb_connection_t *connection, xcb_window_t window)
{
    while (window) {
        g_autofree xcb_query_tree_reply_t *tree =
            xcb_query_tree_reply(connection, xcb_query_tree(connection, window), NULL);
        if (tree && tree->parent == tree->root)
            break;
        window = tree ? tree->parent : XCB_NONE;
    }
    return window;
}

static xcb_window_t under_pointer(xcb_connection_t *connection, xcb_window_t root)
{
    for (xcb_window_t window = root;;) {
        g_autofree xcb_query_pointer_reply_t *pointer =
            xcb_query_pointer_reply(connection, xcb_query_pointer(connection, window), NULL);
        if (!pointer || !pointer->child)
            return window == root ? XCB_NONE : window;
        window = pointer->child;
    }
}

static bool is_unmanaged(xcb_connection_t *connection, xcb_window_t window)
{
    g_autofree xcb_get_window_attributes_reply_t *attributes =
        xcb_get_window_attributes_reply(connection, xcb_get_window_attributes(connection, window), NULL);
    return attributes && attributes->override_redirect;
}

static pid_t owner_of(xcb_connection_t *connection, xcb_window_t window)
{
    const xcb_query_extension_reply_t *extension = xcb_get_extension_data(connection, &xcb_res_id);
    if (!extension || !extension->present)
        return 0;
    xcb_res_client_id_spec_t question = {window, XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID};
    g_autofree xcb_res_query_client_ids_reply_t *reply =
        xcb_res_query_client_ids_reply(connection, xcb_res_query_client_ids(connection, 1, &question), NULL);
    if (!reply || reply->num_ids == 0)
        return 0;
    return (pid_t)*xcb_res_client_id_value_value(xcb_res_query_client_ids_ids_iterator(reply).data);
}

/* A toolkit may give the focus to a parent, child or sibling of the window that it draws in. */
static ProcessSlot *find_by_window(xcb_connection_t *connection, Control *control, xcb_window_t focus, uint64_t *window)
{
    xcb_window_t top_level = top_level_of(connection, focus);
    ProcessSlot *found = NULL;
    for (ProcessSlot *slot = control->slots; top_level && slot < control->slots + CONTROL_PROCESSES; slot++) {
        for (int i = 0; slot->state == SLOT_LIVE && i < CONTROL_WINDOWS; i++) {
            xcb_window_t shown = (xcb_window_t)slot->windows[i];
            if (shown && (shown == focus || (!found && top_level_of(connection, shown) == top_level))) {
                found = slot;
                *window = slot->windows[1] ? shown : CONTROL_ANY_WINDOW;
            }
        }
    }
    return found;
}

/* For programs that draw off screen, themselves or in a child process, and show the result by other means. */
static ProcessSlot *find_by_process(Control *control, pid_t owner, uint64_t *window)
{
    *window = CONTROL_ANY_WINDOW;
    for (ProcessSlot *slot = control->slots; owner && slot < control->slots + CONTROL_PROCESSES; slot++) {
        pid_t pid = slot->state == SLOT_LIVE && (slot->frames || slot->paused) ? slot->outer_pid : 0;
        bool draws_for_owner = pid && !slot->windows[0] && processes_descends_from(pid, owner) &&
                               processes_descends_from(owner, control->owner);
        if (pid == owner || draws_for_owner)
            return slot;
    }
    return NULL;
}

ProcessSlot *focus_find(xcb_connection_t *connection, xcb_window_t root, Control *control, uint64_t *window)
{
    g_autofree xcb_get_input_focus_reply_t *reply =
        xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), NULL);
    if (!reply)
        return NULL;
    xcb_window_t pointed = under_pointer(connection, root);
    bool follows_pointer = reply->focus == XCB_INPUT_FOCUS_POINTER_ROOT || reply->focus == root;
    xcb_window_t focus = follows_pointer ? pointed : reply->focus;

    ProcessSlot *slot = NULL;
    /* A full-screen window that no manager knows of gets keys by a grab, while the focus stays where it was. */
    if (pointed && is_unmanaged(connection, top_level_of(connection, pointed)))
        slot = find_by_window(connection, control, pointed, window);
    if (!slot && focus)
        slot = find_by_window(connection, control, focus, window);
    if (!slot && focus)
        slot = find_by_process(control, owner_of(connection, focus), window);
    return slot;
}
