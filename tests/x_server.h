/* A private X server, which ends with the test that started it. */
#pragma once

/* Starts Xvfb and points DISPLAY at it. `without` names an extension to disable, or is NULL. */
void start_x_server(int depth, const char *without);
void stop_x_server(void);
