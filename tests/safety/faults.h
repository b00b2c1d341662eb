/* Makes the driver's requests for memory fail. Nothing else in the process is affected. */
#pragma once

#include <stdbool.h>

/* The driver must be loaded. The request with this number, counting from 1, fails, and if `lasting` so do all later
 * ones. With 0, none does. */
void fail_allocation(unsigned number, bool lasting);
bool an_allocation_failed(void);

void deny_executable_memory(void);
bool executable_memory_was_asked_for(void);
