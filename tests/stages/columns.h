/* Running a stage on a table of words: a column for each operand or result, and an item in each row. */
#pragma once

#include "jit/routine.h"

enum { ITEMS = 256, COLUMNS = 20 };

typedef struct Columns {
    uint32_t word[COLUMNS][ITEMS];
} Columns;

/* `extra` is the pointer that was given to run_columns. */
typedef void ColumnWriter(Ir *ir, const void *context, const Value *inputs, Value extra, Value *outputs);

/* Runs on every back end that the CPU has, each at its own width, and asserts that they give the same bits. */
void run_columns(ColumnWriter *write, const void *context, const Columns *inputs, const void *extra, Columns *outputs);
