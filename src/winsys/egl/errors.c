/* The thread's error, and its report through EGL_KHR_debug. */
#include "winsys/egl/internal.h"

static _Thread_local struct {
    const char *command;
    EGLint error;
    EGLLabelKHR thread_label, object_label;
} call = {.error = EGL_SUCCESS};

#define MESSAGE_BIT(type) (1U << ((type)-EGL_DEBUG_MSG_CRITICAL_KHR))

static _Atomic EGLDEBUGPROCKHR callback;
static atomic_uint reported = MESSAGE_BIT(EGL_DEBUG_MSG_CRITICAL_KHR) | MESSAGE_BIT(EGL_DEBUG_MSG_ERROR_KHR);

void egl_begin(const char *command)
{
    call.command = command;
    call.error = EGL_SUCCESS;
    call.object_label = NULL;
}

void egl_blame(const Handle *object)
{
    call.object_label = object->label;
}

void egl_fail(EGLint error, const char *message)
{
    EGLint type = error == EGL_BAD_ALLOC ? EGL_DEBUG_MSG_CRITICAL_KHR : EGL_DEBUG_MSG_ERROR_KHR;
    EGLDEBUGPROCKHR report = callback;
    if (report && (reported & MESSAGE_BIT(type)))
        report(error, call.command, type, call.thread_label, call.object_label, message);
    call.error = error;
}

EGLint eglGetError(void)
{
    EGLint error = call.error;
    call.error = EGL_SUCCESS;
    return error;
}

static bool is_message_type(EGLint type)
{
    return type >= EGL_DEBUG_MSG_CRITICAL_KHR && type <= EGL_DEBUG_MSG_INFO_KHR;
}

EGLBoolean eglQueryDebugKHR(EGLint attribute, EGLAttrib *value)
{
    egl_begin(__func__);
    REQUIRE(is_message_type(attribute) || attribute == EGL_DEBUG_CALLBACK_KHR, EGL_BAD_ATTRIBUTE, "unknown attribute");
    REQUIRE(value, EGL_BAD_PARAMETER, "there is no room for the answer");
    EGLDEBUGPROCKHR report = callback;
    *value = is_message_type(attribute) ? (reported & MESSAGE_BIT(attribute)) != 0 : (EGLAttrib)report;
    return EGL_TRUE;
}

EGLint eglDebugMessageControlKHR(EGLDEBUGPROCKHR function, const EGLAttrib *attrib_list)
{
    Attributes list = {.wide = attrib_list};
    unsigned types = reported;
    for (EGLint type, on; next_attribute(&list, &type, &on);) {
        if (!is_message_type(type))
            return EGL_BAD_ATTRIBUTE;
        types = on ? types | MESSAGE_BIT(type) : types & ~MESSAGE_BIT(type);
    }
    reported = function ? types : MESSAGE_BIT(EGL_DEBUG_MSG_CRITICAL_KHR) | MESSAGE_BIT(EGL_DEBUG_MSG_ERROR_KHR);
    callback = function;
    return EGL_SUCCESS;
}

static bool label_object(EGLDisplay dpy, EGLenum type, EGLObjectKHR name, EGLLabelKHR label)
{
    EglDisplay *display = egl_any_display("eglLabelObjectKHR", dpy);
    if (!display)
        return false;
    if (type == EGL_OBJECT_DISPLAY_KHR) {
        REQUIRE(name == dpy, EGL_BAD_PARAMETER, "the object is not the display");
        display->handle.label = label;
        return true;
    }
    REQUIRE(display->initialized, EGL_NOT_INITIALIZED, "the display is not initialized");
    HandleKind kind = type == EGL_OBJECT_CONTEXT_KHR   ? HANDLE_CONTEXT
                      : type == EGL_OBJECT_SURFACE_KHR ? HANDLE_SURFACE
                      : type == EGL_OBJECT_SYNC_KHR    ? HANDLE_SYNC
                                                       : HANDLE_DISPLAY; /* of which a display owns none */
    HELD Handle *object = handle_find(kind, display, (uintptr_t)name);
    REQUIRE(object, EGL_BAD_PARAMETER, "the display has no such object of that type");
    object->label = label;
    return true;
}

EGLint eglLabelObjectKHR(EGLDisplay display, EGLenum objectType, EGLObjectKHR object, EGLLabelKHR label)
{
    egl_begin(__func__);
    if (objectType == EGL_OBJECT_THREAD_KHR)
        call.thread_label = label;
    else
        label_object(display, objectType, object, label);
    return call.error;
}
