/* GLFW's functions, loaded only for a window: its package brings in Mesa, which no other command needs. */
#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* clang-format off */
#define GLFW_FUNCTIONS(X)                                                                                              \
    X(CreateWindow) X(GetCursorPos) X(GetError) X(GetFramebufferSize) X(GetMouseButton) X(GetWindowSize)               \
    X(GetWindowUserPointer) X(Init) X(MakeContextCurrent) X(SetCharCallback) X(SetCursorPosCallback)                   \
    X(SetFramebufferSizeCallback) X(SetKeyCallback) X(SetMouseButtonCallback) X(SetScrollCallback)                     \
    X(SetWindowRefreshCallback) X(SetWindowShouldClose) X(SetWindowUserPointer) X(SwapBuffers) X(Terminate)            \
    X(WaitEventsTimeout) X(WindowHint) X(WindowShouldClose)
/* clang-format on */

typedef struct Glfw {
#define AS_MEMBER(name) __typeof__(glfw##name) *name;
    GLFW_FUNCTIONS(AS_MEMBER)
#undef AS_MEMBER
} Glfw;

extern Glfw glfw;

/* Fails if the library is missing. */
void glfw_load(void);
