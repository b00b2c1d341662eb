/* The commands. Each returns the process's exit status. */
#pragma once

#include "options.h"

int command_render(const Options *options);
int command_view(const Options *options);
int command_run(const Options *options);
int command_explain(const Options *options);
int command_trace(const Options *options);
int command_info(const Options *options);
